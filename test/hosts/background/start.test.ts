import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { ChannelClient } from "../../../src/client/client.ts";
import { ccw, scratchFile, standIn } from "../../cli/ccw.ts";
import { freePort, until } from "../../support/processes.ts";
import { event } from "../../support/service.ts";

function machine() {
  const env = { HOME: scratchFile("home"), CCW_MODEL: "off" };
  const run = (args: string[], more = {}, input = "") => ccw(args, { ...env, ...more }, input);
  onTestFinished(() => run(["stop"]));
  const state = join(env.HOME, ".local/state/ccw");
  const prompt = JSON.stringify({ session_id: "s1", hook_event_name: "UserPromptSubmit" });
  return {
    run,
    saved: () =>
      readdirSync(state)
        .flatMap((name) => (name.startsWith("service.") ? readFileSync(join(state, name), "utf8") : []))
        .join(),
    isStarting: () => readdirSync(state).includes("service.starting"),
    hook: async (url: string, more = {}) =>
      (await run(["hook", "claude-code", "--agent", "dev", "--url", url], more, prompt)).stdout,
    async start(flags: string[], more = {}) {
      const { stdout, stderr } = await run(["start", "--port", "0", "--json", ...flags], more);
      const { url, pid } = JSON.parse(stdout);
      const client = new ChannelClient({ baseUrl: url });
      const isDown = () =>
        client.health().then(
          () => false,
          () => true,
        );
      const crash = () => process.kill(pid, "SIGKILL") && until("the crash", isDown);
      return { url, pid, stderr, client, isDown, crash };
    },
  };
}

it("comes back with the next hook for its address, with the same settings, until it is stopped", async () => {
  const { run, start, hook, isStarting } = machine();
  const { url, pid, client, isDown, crash } = await start(["--data-dir", scratchFile("data")], {
    CCW_CHANNEL_CAPACITY: "1",
  });
  expect((await run(["start"])).stdout).toContain(`Already running at ${url} with pid ${pid}`);
  expect((await run(["start", "--port", "0"])).stderr).toContain("ccw stop");
  expect(await run(["associate", "dev", "team"])).toMatchObject({ status: 0 });
  await crash();
  await hook(`http://127.0.0.1:${await freePort()}`);
  expect([isStarting(), await isDown()]).toEqual([false, true]);

  await Promise.all([hook(url, { CCW_CHANNEL_CAPACITY: "9" }), hook(url)]);
  await until("the service", async () => !(await isDown()));
  await client.send([event("team", "No nuts."), event("team", "No fish.")]);
  expect((await client.getContext("dev")).messages).toMatchObject([{ content: "No fish." }]);
  expect(await run(["stop"])).toMatchObject({ status: 0, stdout: "Stopped.\n" });
  await hook(url);
  expect([isStarting(), await isDown()]).toEqual([false, true]);
});

it("keeps its address and tokens at a start without flags, also in a shell that sets another variable", async () => {
  const { run, start } = machine();
  const tokens = scratchFile("tokens.json", JSON.stringify([{ token: "tangerine-of-some-length", role: "admin" }]));
  const { url, client, crash } = await start(["--tokens-file", tokens]);
  expect((await run(["start"])).stdout).toContain("Already running");
  await crash();
  expect((await run(["start"], { CCW_TTL: "1h" })).stdout).toContain(`Running at ${url}`);
  await expect(client.listAssociations()).rejects.toMatchObject({ status: 401 });
});

it("saves no secret, and does not come back without one", async () => {
  const { run, start, hook, saved, isStarting } = machine();
  const secrets = {
    CCW_ADMIN_TOKEN: "tangerine-of-some-length",
    HTTPS_PROXY: "http://me:tangerine@127.0.0.1:1",
    KEY: "tangerine",
  };
  const { url, stderr, isDown, crash } = await start([], secrets);
  expect([stderr, saved()]).toEqual([
    expect.stringContaining("CCW_ADMIN_TOKEN"),
    expect.not.stringContaining("tangerine"),
  ]);
  await crash();
  await hook(url);
  expect([isStarting(), await isDown()]).toEqual([false, true]);
  expect((await run(["start", "--port", "0"])).stderr).toContain("it last ran with CCW_ADMIN_TOKEN");
});

it("gives the cause of a start that fails, and leaves nothing to start again", async () => {
  const { run, saved } = machine();
  const { port } = new URL(await standIn((_request, reply) => reply.end()));
  expect(await run(["start", "--port", port])).toMatchObject({ status: 2, stderr: expect.stringContaining("in use") });
  expect(saved()).not.toContain('"url"');
});
