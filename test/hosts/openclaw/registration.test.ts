import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, it } from "vitest";
import { BUILT_PLUGIN } from "../../support/openclaw.ts";
import { loadPlugin, MAIN, partsOf } from "./fake-gateway.ts";
import { serveAgent, start } from "./service.ts";

const built = (name) => readFileSync(join(BUILT_PLUGIN, name), "utf8");

describe("the built plugin", () => {
  it("is three files that import only Node's own modules", () => {
    expect(readdirSync(BUILT_PLUGIN).sort()).toEqual(["index.js", "openclaw.plugin.json", "package.json"]);
    expect(built("index.js")).not.toMatch(/^import .* from "(?!node:)|\b(import|require)\(["'](?!node:)/m);
    expect(JSON.parse(built("package.json"))).not.toHaveProperty("dependencies");
  });

  it("declares its defaults, its tools, its start with the gateway, and that the token is a secret", () => {
    expect(JSON.parse(built("openclaw.plugin.json"))).toMatchObject({
      id: "channel-context",
      activation: { onStartup: true },
      contracts: { tools: ["channel_read", "channel_post"], agentToolResultMiddleware: ["openclaw"] },
      uiHints: { token: { sensitive: true } },
      configContracts: { secretInputs: { paths: [{ path: "token" }] } },
      configSchema: {
        properties: {
          baseUrl: { default: "http://127.0.0.1:8080" },
          timeoutMs: { default: 1000 },
          mode: { default: "recap" },
          placement: { default: "prompt" },
          local: { default: false },
          wake: { default: false },
          trusted: { default: [] },
          shareChats: { default: [] },
          shareReplies: { default: {} },
        },
      },
    });
  });

  it.each([false, true])("is one plugin however often the host evaluates it (local: %s)", async (local) => {
    const { url } = await serveAgent(["one"]);
    const copy = async (name) => {
      const { default: plugin } = await import(`${pathToFileURL(join(BUILT_PLUGIN, "index.js"))}?${name}`);
      return loadPlugin({ baseUrl: url, local }, { plugin });
    };
    const [first, second] = [await copy("first"), await copy("second")];
    await first.begin({ runId: "run" });
    await second.emit("llm_output", { assistantTexts: ["Noted."] }, { runId: "run" });
    expect((await second.parts()).fresh).toEqual([]);
    await second.emit("before_reset", {});
    expect((await first.parts()).fresh).toEqual(["one"]);
    expect((await second.parts(first.spawn(MAIN))).fresh).toEqual(["one"]);
  });
});

describe("registering", () => {
  it("logs nothing, and asks the service nothing", async () => {
    const { logs, service } = await start([]);
    expect({ logs, requests: service.requests }).toEqual({ logs: { warn: [], error: [] }, requests: [] });
  });

  it.each([
    ["allowConversationAccess", {}],
    ["allowPromptInjection", { allowConversationAccess: true, allowPromptInjection: false }],
  ])("logs the fix when %s blocks the hook", (key, hooks) => {
    const fix = `openclaw config set plugins.entries.channel-context.hooks.${key} true`;
    expect(loadPlugin({}, { hooks }).logs.error).toEqual([expect.stringContaining(fix)]);
  });

  it("reports an unusable address without repeating it, and lets turns go on", async () => {
    const { logs, begin } = loadPlugin({ baseUrl: "http://user:secret@127.0.0.1:1" });
    expect(logs.error).toEqual([expect.stringContaining("baseUrl")]);
    expect(logs.error[0]).not.toContain("secret");
    expect((await begin()).injection).toBeUndefined();
  });

  it("reports a bad setting and uses its default", async () => {
    const { logs, begin } = await start(["one"], { placement: "nowhere" });
    expect(logs.error).toEqual([expect.stringContaining("placement")]);
    expect(partsOf((await begin()).injection.prependContext).fresh).toEqual(["one"]);
  });

  it.each([
    ["a token", "the-token", "Bearer the-token", []],
    ["no unresolved SecretRef", { source: "env", id: "TOKEN" }, undefined, [expect.stringContaining("SecretRef")]],
  ])("sends %s", async (_, token, authorization, warnings) => {
    const { service, begin, logs } = await start([], { token });
    await begin();
    expect([...new Set(service.requests.map((request) => request.authorization))]).toEqual([authorization]);
    expect(logs.warn).toEqual(warnings);
  });
});
