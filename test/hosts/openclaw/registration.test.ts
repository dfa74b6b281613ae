import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { BUILT_PLUGIN } from "../../support/openclaw.ts";
import { loadPlugin, partsOf, serveAgent } from "./plugin.ts";

const built = (name) => readFileSync(join(BUILT_PLUGIN, name), "utf8");

describe("the built plugin", () => {
  it("is three files that import nothing", () => {
    expect(readdirSync(BUILT_PLUGIN).sort()).toEqual(["index.js", "openclaw.plugin.json", "package.json"]);
    expect(built("index.js")).not.toMatch(/^import |\bimport\(|\brequire\(["']/m);
    expect(JSON.parse(built("package.json"))).not.toHaveProperty("dependencies");
  });

  it("declares its defaults, its start with the gateway, and that the token is sensitive", () => {
    expect(JSON.parse(built("openclaw.plugin.json"))).toMatchObject({
      id: "channel-context",
      activation: { onStartup: true },
      uiHints: { token: { sensitive: true } },
      configSchema: {
        properties: {
          baseUrl: { default: "http://127.0.0.1:8080" },
          timeoutMs: { default: 1000 },
          mode: { default: "recap" },
          placement: { default: "prompt" },
        },
      },
    });
  });
});

describe("registering", () => {
  it("adds the one hook before it returns, and logs nothing", () => {
    const { handlers, logs } = loadPlugin({});
    expect([...handlers.keys()]).toEqual(["before_prompt_build"]);
    expect(logs).toEqual({ warn: [], error: [] });
  });

  it.each([
    ["allowConversationAccess", {}],
    ["allowPromptInjection", { allowConversationAccess: true, allowPromptInjection: false }],
  ])("logs the fix when %s blocks the hook", (key, hooks) => {
    const fix = `openclaw config set plugins.entries.channel-context.hooks.${key} true`;
    expect(loadPlugin({}, hooks).logs.error).toEqual([expect.stringContaining(fix)]);
  });

  it("reports an unusable address without repeating it, and lets turns go on", async () => {
    const { logs, call } = loadPlugin({ baseUrl: "http://user:secret@127.0.0.1:1" });
    expect(logs.error).toEqual([expect.stringContaining("baseUrl")]);
    expect(logs.error[0]).not.toContain("secret");
    expect(await call()).toBeUndefined();
  });

  it("reports a bad setting and uses its default", async () => {
    const { url } = await serveAgent(["one"]);
    const { logs, call } = loadPlugin({ baseUrl: url, placement: "nowhere" });
    expect(logs.error).toEqual([expect.stringContaining("placement")]);
    expect(partsOf((await call()).prependContext).fresh).toEqual(["one"]);
  });
});
