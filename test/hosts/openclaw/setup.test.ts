import { dirname } from "node:path";
import { describe, expect, it } from "vitest";
import { ccw, scratchFile } from "../../cli/ccw.ts";
import { BUILT_PLUGIN } from "../../support/openclaw.ts";
import { fakeOpenClaw, WORKING_ENTRY } from "./fake-openclaw.ts";

const TOKEN = "a-reader-token-for-tests";
const WORKING = { entries: { "channel-context": { ...WORKING_ENTRY, config: { baseUrl: "http://127.0.0.1:9000" } } } };
const setup = (env, ...flags) => ccw(["openclaw", "setup", ...flags], env);

describe("ccw openclaw setup", () => {
  it("says so when openclaw is not on PATH", async () => {
    expect(await setup({}, "--yes")).toMatchObject({ status: 1, stderr: expect.stringContaining("not on PATH") });
  });

  it("without a terminal or --yes, shows the changes and makes none", async () => {
    const openclaw = fakeOpenClaw({});
    const { status, stdout, stderr } = await setup(openclaw.env);
    expect(stdout).toContain("hooks.allowConversationAccess to true");
    expect(stderr).toContain("--yes");
    expect({ status, writes: openclaw.writes() }).toEqual({ status: 2, writes: [] });
  });

  it("hands over the token on standard input only, and starts no allow list", async () => {
    const openclaw = fakeOpenClaw(WORKING);
    const { status, stdout } = await setup({ ...openclaw.env, CCW_TOKEN: TOKEN }, "--yes");
    const patch = { plugins: { entries: { "channel-context": { config: { token: TOKEN } } } } };
    expect(openclaw.writes()).toEqual([{ args: ["config", "patch", "--stdin"], input: JSON.stringify(patch) }]);
    expect(stdout).not.toContain(TOKEN);
    expect(status).toBe(0);
  });

  it("replaces another build of the plugin, and keeps its address", async () => {
    const openclaw = fakeOpenClaw(WORKING, { rootDir: dirname(scratchFile("index.js", "an older build")) });
    await setup(openclaw.env, "--yes");
    expect(openclaw.writes().map(({ args }) => args.slice(0, 3))).toEqual([["plugins", "install", BUILT_PLUGIN]]);
  });

  it.each([
    [{ deny: ["channel-context"] }, "plugins.deny"],
    [{ enabled: false }, "plugins.enabled"],
  ])("does not lift the ban in %j", async (plugins, cause) => {
    const openclaw = fakeOpenClaw(plugins);
    expect(await setup(openclaw.env, "--yes")).toMatchObject({ status: 1, stderr: expect.stringContaining(cause) });
    expect(openclaw.writes()).toEqual([]);
  });

  it("gives OpenClaw's refusal in one line, without the token", async () => {
    const openclaw = fakeOpenClaw(WORKING, { refusesPatch: true });
    const { status, stderr } = await setup({ ...openclaw.env, CCW_TOKEN: TOKEN }, "--yes");
    expect(stderr).toMatch(/^ccw: "openclaw config patch" failed: Invalid: .*\n$/);
    expect(stderr).not.toContain(TOKEN);
    expect(status).toBe(1);
  });

  it("fails when the hook is still not registered afterwards", async () => {
    const { status, stderr } = await setup(fakeOpenClaw({}).env, "--yes");
    expect(stderr).toContain("not registered");
    expect(status).toBe(1);
  });
});
