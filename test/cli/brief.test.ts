import { existsSync, mkdirSync, readdirSync, readFileSync, utimesSync } from "node:fs";
import type { ServerResponse } from "node:http";
import { dirname } from "node:path";
import { json } from "node:stream/consumers";
import { describe, expect, it } from "vitest";
import { serve } from "../client/service.ts";
import { event } from "../support/service.ts";
import { scratchFile, standIn, startCcw } from "./ccw.ts";
import { ccw } from "./run.ts";

const BRIEFING = JSON.stringify({ text: "x", since: 1, epoch: "e", shown: [], omitted: 0 });
const AS_NEW = /^New:\n.*\n> Budget spent\./m;

async function serveCase(env = {}) {
  const service = await serve(env);
  for (const agentId of ["grocer", "planner"]) await service.client.associate(agentId, ["work"]);
  await service.client.send(event("work", "Budget spent."));
  return { ...service, brief: (...args) => ccw(["brief", ...args], { CCW_URL: service.url }) };
}

describe("ccw brief", () => {
  it("prints the same briefing each time when it keeps no cursor", async () => {
    const { brief } = await serveCase();
    expect((await brief("grocer")).stdout).toMatch(AS_NEW);
    expect(JSON.parse((await brief("grocer", "--json")).stdout)).toMatchObject({ since: 1, shown: [1], omitted: 0 });
  });

  const PROMPT = "Is the boiler fixed?\r\n";

  it.each([
    ["--prompt", () => ["--prompt", PROMPT]],
    ["standard input", () => ["--prompt-file", "-"]],
    ["a file in UTF-16", () => ["--prompt-file", scratchFile("prompt", Buffer.from(`\ufeff${PROMPT}`, "utf16le"))]],
    ["a file that is not UTF-8", () => ["--prompt-file", scratchFile("prompt", Buffer.from(`é ${PROMPT}`, "latin1"))]],
  ])("passes on --max-chars, and the prompt in %s", async (_, flags) => {
    const bodies: unknown[] = [];
    const url = await standIn(async (request, response) => {
      bodies.push(await json(request));
      response.end(BRIEFING);
    });
    await ccw(["brief", "grocer", "--max-chars", "600", ...flags()], { CCW_URL: url }, PROMPT);
    expect(bodies).toEqual([{ prompt: expect.stringContaining(PROMPT), maxChars: 600, recap: true }]);
  });

  it("names a prompt file that it cannot read", async () => {
    const file = scratchFile("missing");
    expect(await ccw(["brief", "grocer", "--prompt-file", file])).toMatchObject({
      status: 1,
      stderr: `ccw: cannot read --prompt-file ${file} (ENOENT)\n`,
    });
  });

  it("prints nothing for an unassociated agent, and says why on standard error", async () => {
    const { brief } = await serveCase();
    expect(await brief("stranger")).toEqual({ status: 0, stdout: "", stderr: expect.stringContaining("no channels") });
  });
});

describe("ccw brief --cursor-file", () => {
  it("keeps a cursor for each agent, starting from a missing file and folder", async () => {
    const { brief } = await serveCase();
    const file = scratchFile("state/cursors.json");
    expect(await brief("grocer", "--cursor-file", file)).toMatchObject({
      stdout: expect.stringMatching(AS_NEW),
      stderr: "",
    });
    expect((await brief("planner", "--cursor-file", file)).stdout).toMatch(AS_NEW);
    expect((await brief("grocer", "--cursor-file", file)).stdout).toMatch(/^Earlier:\n.*\n> Budget spent/m);
    expect((await brief("grocer", "--cursor-file", file, "--no-recap")).stdout).not.toContain("Budget spent");
    expect(readdirSync(dirname(file))).toEqual(["cursors.json"]);
  });

  it("loses no cursor when six calls share the file", async () => {
    const agents = ["a", "b", "c", "d", "e", "f"];
    const held: ServerResponse[] = [];
    // All are answered at one moment, so that their writes collide.
    const url = await standIn((_, response) => {
      if (held.push(response) < agents.length) return;
      for (const one of held) one.end(BRIEFING);
    });
    const file = scratchFile("cursors.json");
    const brief = (agent) => startCcw(["brief", agent, "--cursor-file", file, "--url", url, "--timeout", "1m"]).ended;
    expect(await Promise.all(agents.map(brief))).toMatchObject(agents.map(() => ({ status: 0 })));
    expect(Object.keys(JSON.parse(readFileSync(file, "utf8"))).sort()).toEqual(agents);
  });

  it("takes over the lock that a killed call left", async () => {
    const { brief } = await serveCase();
    const file = scratchFile("cursors.json");
    mkdirSync(`${file}.lock`);
    utimesSync(`${file}.lock`, 0, 0);
    expect((await brief("grocer", "--cursor-file", file)).status).toBe(0);
    expect(readdirSync(dirname(file))).toEqual(["cursors.json"]);
  });

  it("notices a restart, even when the new counter has passed the cursor", async () => {
    const first = await serveCase();
    const file = scratchFile("cursors.json");
    await first.brief("grocer", "--cursor-file", file);
    await first.stop();
    const { brief } = await serveCase();
    expect((await brief("grocer", "--cursor-file", file)).stdout).toMatch(/^\[restart\].*^New:.*Budget spent/ms);
  });

  it.each(['{"grocer":{"sin', "null", "7", '{"grocer":{"since":-1,"epoch":null}}', "my notes"])(
    "starts over from a file that holds %s, and keeps a copy",
    async (content) => {
      const { brief } = await serveCase();
      const file = scratchFile("cursors.json", content);
      const { status, stdout, stderr } = await brief("grocer", "--cursor-file", file);
      expect(stdout).toMatch(AS_NEW);
      expect(stderr).toContain("no readable cursors");
      expect(status).toBe(0);
      expect(JSON.parse(readFileSync(file, "utf8")).grocer.since).toBe(1);
      expect(readFileSync(`${file}.bak`, "utf8")).toBe(content);
    },
  );

  it("refuses a folder", async () => {
    const { status, stderr } = await ccw(["brief", "grocer", "--cursor-file", dirname(scratchFile("any"))]);
    expect(stderr).toContain("not a regular file");
    expect(status).toBe(1);
  });

  it("keeps the cursor when the service does not answer", async () => {
    const saved = '{"grocer":{"since":4,"epoch":"e"}}';
    const file = scratchFile("cursors.json", saved);
    const url = await standIn(() => {});
    const result = await ccw(["brief", "grocer", "--cursor-file", file, "--timeout", "100ms"], { CCW_URL: url });
    expect(result).toMatchObject({ status: 3, stdout: "" });
    expect(readFileSync(file, "utf8")).toBe(saved);
  });

  it("ends quietly, without moving the cursor, when nobody reads the text", async () => {
    const { url } = await serveCase();
    const file = scratchFile("cursors.json");
    const { child, ended } = startCcw(["brief", "grocer", "--cursor-file", file], { CCW_URL: url });
    child.stdout.destroy();
    expect(await ended).toMatchObject({ status: 0, stderr: "" });
    expect(existsSync(file)).toBe(false);
  });
});
