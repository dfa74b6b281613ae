import { existsSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { parse } from "jsonc-parser";
import { beforeEach, describe, expect, it, onTestFinished } from "vitest";
import { scratchFile } from "../../cli/ccw.ts";
import { ccw as run } from "../../cli/run.ts";
import { startApp } from "../../support/app.ts";
import { write } from "../../support/coding-repository.ts";
import { freePort, scratchFolder } from "../../support/processes.ts";

const CLAUDE = ".claude/settings.local.json";
const GEMINI = ".gemini/settings.json";
const THEIRS = { type: "command", command: "make lint" };

let url: string;
let env: Record<string, string>;
beforeEach(async () => {
  const service = await startApp();
  await service.associate("grocery", ["house"]);
  url = service.url;
  env = { HOME: scratchFile("home") };
  const [folder, before] = [scratchFolder(), process.cwd()];
  process.chdir(folder.path);
  onTestFinished(() => {
    process.chdir(before);
    folder.remove();
  });
});

async function ccw(...args: string[]) {
  const { status, stdout, stderr } = await run(["setup", ...args], env);
  return { status, output: stdout + stderr };
}
const setUp = (host: string, ...more: string[]) => ccw(host, "grocery", "--yes", "--url", url, ...more);
const read = (path: string) => readFileSync(path, "utf8");

describe.each([
  ["claude-code", CLAUDE, ".mcp.json", "Stop"],
  ["gemini", GEMINI, GEMINI, "AfterTool"],
])("%s", (host, hooksFile, mcpFile, event) => {
  it("shows its changes, and makes none without consent", async () => {
    const { status, output } = await ccw(host, "grocery", "--url", url);
    expect(output).toContain(`hook ${host} --agent grocery`);
    expect([status, readdirSync(".")]).toEqual([2, []]);
  });

  it("changes nothing the second time, and keeps the address unless given another", async () => {
    await setUp(host);
    const first = read(hooksFile);
    expect((await ccw(host, "grocery", "--yes")).output).toContain("Nothing to change");
    await ccw(host, "it's me", "--yes");
    expect(read(hooksFile).match(/--agent/g)).toHaveLength(first.match(/--agent/g).length);
    expect(parse(read(hooksFile)).hooks[event][0].hooks[0].command).toContain(`--agent 'it'\\''s me' --url ${url}`);
    expect(parse(read(mcpFile)).mcpServers["channel-context"].args.join(" ")).toContain(`--agent it's me --url ${url}`);
  });

  it("writes no token, and trusts nothing", async () => {
    env.CCW_TOKEN = "a-secret-of-some-length";
    const { output } = await setUp(host);
    expect(output).toMatch(/will ask whether you trust[\s\S]*with CCW_TOKEN set/);
    expect(output + read(hooksFile) + read(mcpFile)).not.toContain("a-secret");
    expect(read(hooksFile) + read(mcpFile)).not.toMatch(/trust|enabled|permissions/i);
  });

  it.each([
    ["compact", (value) => JSON.stringify(value)],
    ["with tabs and CRLF", (value) => JSON.stringify(value, null, "\t").replaceAll("\n", "\r\n")],
    ["with a byte order mark", (value) => `\ufeff${JSON.stringify(value, null, 2)}`],
    ["in UTF-16", (value) => Buffer.from(`\ufeff${JSON.stringify(value)}`, "utf16le")],
  ])("keeps the user's settings, saved %s, through set-up and removal", async (_, save) => {
    const theirs = { name: "Zoë", hooks: { [event]: [{ hooks: [THEIRS] }] }, mcpServers: { other: { url: "x" } } };
    for (const path of [hooksFile, mcpFile]) write(path, save(theirs));
    expect((await setUp(host)).status).toBe(0);
    const { name, hooks } = JSON.parse(read(hooksFile));
    expect([name, hooks[event].length, hooks[event][0]]).toEqual(["Zoë", 2, { hooks: [THEIRS] }]);
    expect(Object.keys(JSON.parse(read(mcpFile)).mcpServers)).toEqual(["other", "channel-context"]);
    await setUp(host, "--remove");
    for (const path of [hooksFile, mcpFile]) expect(JSON.parse(read(path))).toEqual(theirs);
    expect(statSync(hooksFile).mode & 0o777).toBe(0o600);
  });

  it("removes its hook from a group that the user added to, also on one line", async () => {
    await setUp(host);
    const settings = JSON.parse(read(hooksFile));
    settings.hooks[event][0].hooks.unshift(THEIRS);
    write(hooksFile, JSON.stringify({ hooks: { [event]: settings.hooks[event] } }));
    expect((await setUp(host, "--remove")).status).toBe(0);
    expect(JSON.parse(read(hooksFile))).toEqual({ hooks: { [event]: [{ hooks: [THEIRS] }] } });
  });

  it.each([
    `notekeeper hook ${host} --agent dev`,
    `node /opt/notes/dist/cli/main.js hook ${host} --agent dev`,
    `audit ccw hook ${host} --agent dev --url x`,
  ])("leaves the hook of another tool: %s", async (command) => {
    const theirs = { hooks: { [event]: [{ hooks: [{ type: "command", command }] }] } };
    write(hooksFile, JSON.stringify(theirs));
    await setUp(host);
    await setUp(host, "--remove");
    expect(JSON.parse(read(hooksFile))).toEqual(theirs);
  });

  it("replaces the entries of the release, and keeps their address and the user's trust", async () => {
    const command = `/old/node '/old place/dist/cli/main.js' hook ${host} --agent grocery --url ${url}`;
    const group = [{ hooks: [{ type: "command", command, timeout: 10 }] }];
    const server = { headers: {}, type: "http", url: `${url}/channel-context/\${CCW_AGENT:-grocery}/mcp`, trust: true };
    const released = { hooks: { [event]: group, AfterModel: group }, mcpServers: { "channel-context": server } };
    for (const path of [hooksFile, mcpFile]) write(path, JSON.stringify(released));
    await ccw(host, "grocery", "--yes");
    expect(read(hooksFile)).not.toMatch(/old place|AfterModel/);
    const replaced = parse(read(mcpFile)).mcpServers["channel-context"];
    expect([replaced.url, replaced.trust, replaced.args]).toEqual([undefined, true, expect.arrayContaining([url])]);
  });

  it("leaves no file behind that held only its own entries", async () => {
    write(hooksFile, "");
    await setUp(host);
    await setUp(host, "--remove");
    expect([existsSync(hooksFile), existsSync(mcpFile)]).toEqual([false, false]);
    expect((await setUp(host, "--remove")).output).toContain("Nothing to change");
  });

  it.each([
    ['{\n"mcpServers": {', "line 2 is not JSON"],
    ['{"a": 1,}', "line 1 is not JSON"],
    ["[]", "it is not an object"],
    ['{"mcpServers": null}', "mcpServers is not an object"],
    ['{"mcpServers": {}, "mcpServers": {}}', "mcpServers is there twice"],
    [Buffer.from('{"name": "Zo\xeb"}', "latin1"), "it is not UTF-8"],
  ])("leaves every file alone if one holds %s", async (damage, fault) => {
    write(mcpFile, damage);
    const { status, output } = await setUp(host);
    expect(output).toContain(`mend ${mcpFile} first: ${fault}`);
    expect([status, readFileSync(mcpFile), readdirSync(".").length]).toEqual([1, Buffer.from(damage), 1]);
  });
});

it("keeps the comments that Gemini CLI allows, and its own settings among the hooks", async () => {
  const theirs = `{\n  // Ours.\n  "hooks": {\n    "enabled": true,\n    "AfterTool": [\n      // Lint.\n      { "hooks": [] } // Soon.\n    ]\n  } /* The end. */\n}\n`;
  write(GEMINI, theirs);
  for (const more of [[], ["--remove"]]) {
    expect((await setUp("gemini", ...more)).status).toBe(0);
    expect(read(GEMINI).match(/Ours|Lint|Soon|The end/g)).toHaveLength(4);
  }
  expect(parse(read(GEMINI))).toEqual(parse(theirs));
});

it("refuses comments for Claude Code, which would ignore the whole file", async () => {
  write(CLAUDE, "// Ours.\n{}");
  expect((await setUp("claude-code")).output).toContain("has no comments");
});

it("writes through a link", async () => {
  write("shared.json", "{}");
  symlinkSync("shared.json", ".mcp.json");
  await setUp("claude-code");
  expect([lstatSync(".mcp.json").isSymbolicLink(), read("shared.json").includes("channel-context")]).toEqual([
    true,
    true,
  ]);
});

it("says so if the agent would get nothing", async () => {
  expect((await ccw("gemini", "new", "--yes", "--url", url)).output).toContain("ccw associate new CHANNEL --post");
  const closed = await ccw("gemini", "grocery", "--yes", "--url", `http://127.0.0.1:${await freePort()}`);
  expect(closed).toEqual({ status: 0, output: expect.stringContaining("cannot reach") });
});
