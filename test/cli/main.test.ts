import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { describe, expect, it } from "vitest";
import { readSettings } from "../../src/config/settings.ts";
import { DEFAULT_URL } from "../../src/terminal/environment.ts";
import { serve, serveOnBlockedPort } from "../client/service.ts";
import { freePort } from "../support/processes.ts";
import { event } from "../support/service.ts";
import { scratchFile, standIn, startCcw } from "./ccw.ts";
import { ccw } from "./run.ts";

const CLIENT_COMMANDS = [
  ["associate", "agent", "channel"],
  ["dissociate", "agent"],
  ["send", "channel", "text", "--from", "me"],
  ["brief", "agent"],
  ["tail", "agent"],
  ["history", "agent"],
  ["search", "agent"],
  ["post", "agent", "text"],
];
const HOSTILE = "hostile a\u001b]0;title\u0007b\u009b2Jc\u202ed\u2066e\u007ff\rg";
const CONTROL = /(?!\n)[\p{Cc}\p{Bidi_Control}]/u;

describe("ccw", () => {
  it("prints the package's version", async () => {
    const { version } = JSON.parse(readFileSync("package.json", "utf8"));
    expect(await ccw(["--version"])).toEqual({ status: 0, stdout: `${version}\n`, stderr: "" });
  });

  it.each(["serve", ...CLIENT_COMMANDS.map(([name]) => name), "doctor", "openclaw setup"])(
    "has examples and exit codes in the help of %s",
    async (command) => {
      const { status, stdout } = await ccw([...command.split(" "), "--help"]);
      expect(stdout).toMatch(new RegExp(`^Examples:\n  ccw ${command}.*^Exit codes:`, "ms"));
      expect(status).toBe(0);
    },
  );

  it.each(CLIENT_COMMANDS)("gives one line with the address when %s cannot reach the service", async (...args) => {
    const url = `http://127.0.0.1:${await freePort()}`;
    const { status, stdout, stderr } = await ccw([...args, "--url", url], { CCW_URL: "not used" });
    expect(stderr).toMatch(new RegExp(`^ccw: cannot reach ${url} .*\n$`));
    expect({ status, stdout }).toEqual({ status: 3, stdout: "" });
  });

  it.each([
    [["brif", "agent"], {}, "unknown command"],
    [["brief"], {}, "missing required argument"],
    [["brief", "agent", "--max-chars", "12"], {}, "500 to 200000"],
    [["brief", "agent", "--timeout", "5"], {}, "with a unit"],
    [["brief", "agent", "--token=secret"], {}, "set CCW_TOKEN"],
    [["serve", "--admin-token=secret"], {}, "unknown option"],
    [["brief", "agent"], { CCW_URL: "http://user:secret@127.0.0.1:1" }, "no password"],
    [["brief", "agent"], { CCW_TOKEN: "a secret" }, "without spaces"],
    [["send", "channel", "text", "--from", "me", "--pin", "forever"], {}, "only a person"],
    [["post", "me", "text", "--pin", "forever"], {}, "only a person"],
    [["tail"], {}, "either AGENT or --channel"],
    [["send", "channel", "text", "--from", "me", "--to", " "], {}, "1 to 256 characters"],
    [["send", "--file", "events.json", "--to", "planner"], {}, "carry their own"],
    [["send", "--file", "events.json", "--pin", "1h"], {}, "carry their own"],
    [["send", "channel", "text", "--from", "me", "--pin", "91d"], {}, "up to 90d"],
    [["send", "channel", "text", "--from", "me", "--pin", "7"], {}, "with a unit"],
    [["send", "channel", "text", "--from", "me", "--replaces", "0"], {}, "from 1 up"],
    [["brief", "agent", "--prompt", "a", "--prompt-file", "b"], {}, "cannot be used with"],
    [["brief", "agent", "--prompt-file", ""], {}, "give a path"],
    [["history", "agent", "--at", "teatime"], {}, "not a time like"],
    [["serve", "--ttl", "5"], {}, "CCW_TTL"],
  ])("explains the misuse in %j %j in one line without secrets", async (args, env, cause) => {
    const { status, stderr } = await ccw(args, env);
    expect(stderr).toMatch(/^ccw: .*\n$/);
    expect(stderr).toContain(cause);
    expect(stderr).not.toContain("secret");
    expect(status).toBe(2);
  });

  it("passes CCW_TOKEN, and exits with 4 when it is refused", async () => {
    const { url } = await serve({ CCW_ADMIN_TOKEN: "the-right-token-here" });
    const associate = (token) => ccw(["associate", "agent", "work"], { CCW_URL: url, CCW_TOKEN: token });
    expect((await associate("the-right-token-here")).status).toBe(0);
    const refused = await associate("the-wrong-token");
    expect(refused.stderr).toContain("CCW_TOKEN");
    expect(refused.stderr).not.toContain("the-wrong-token");
    expect(refused.status).toBe(4);
  });

  it("connects to a port that fetch refuses", async () => {
    const { env } = await serveOnBlockedPort();
    expect(await ccw(["associate", "agent", "work"], env)).toMatchObject({ status: 0, stderr: "" });
  });

  it("does not load the server for a client command", async () => {
    const { url } = await serve();
    const report = scratchFile(
      "report.mjs",
      `import { createRequire } from "node:module";
       process.on("exit", () => console.error(Object.keys(createRequire(import.meta.url).cache).join("\\n")));`,
    );
    const env = { CCW_URL: url, NODE_OPTIONS: `--import=${pathToFileURL(report)}` };
    for (const args of [["send", "channel", "text", "--from", "me"], ["doctor"]]) {
      const { stderr } = await startCcw(args, env).ended;
      expect(stderr).toMatch(/node_modules.commander/);
      expect(stderr).not.toMatch(/node_modules.(fastify|pino|ioredis)/);
    }
  });

  it.each([[[]], [["--json"]]])("keeps others' control characters from the terminal with %j", async (flags) => {
    const { url, client } = await serve();
    await client.associate("agent", [HOSTILE, `silent${HOSTILE}`], { tags: [HOSTILE] });
    await client.send(
      event(HOSTILE, `${HOSTILE} end`, { senderId: HOSTILE, messageType: HOSTILE, channelName: HOSTILE }),
    );
    const tail = startCcw(["tail", "agent", ...flags], { CCW_URL: url });
    await tail.printed(" end");
    const outputs = [tail.output];
    for (const args of [
      ["brief", "agent"],
      ["associate", "agent", "work"],
      ["doctor", "agent"],
    ]) {
      outputs.push(await ccw([...args, ...flags], { CCW_URL: url }));
    }
    for (const { stdout, stderr } of outputs) {
      expect(stdout).toContain("hostile");
      expect(stdout + stderr).not.toMatch(CONTROL);
    }
  });

  it("keeps a server's error to one line of plain text", async () => {
    const url = await standIn((_, response) => {
      response.writeHead(400).end(JSON.stringify({ code: "invalid_field", detail: `${HOSTILE}\nccw: forged` }));
    });
    const { status, stderr } = await ccw(["brief", "agent", "--url", url]);
    expect(stderr).toMatch(/^ccw: .*forged\n$/);
    expect(stderr).not.toMatch(CONTROL);
    expect(status).toBe(1);
  });
});

it("looks for the service where it listens by default", () => {
  const { host, port } = readSettings({});
  expect(DEFAULT_URL).toBe(`http://${host}:${port}`);
});
