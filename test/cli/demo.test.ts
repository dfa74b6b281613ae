import { describe, expect, it } from "vitest";
import { playCase } from "../../src/cli/demo-case.ts";
import { ChannelClient } from "../../src/client/index.ts";
import { serve as serveHere } from "../client/service.ts";
import { until } from "../support/processes.ts";
import { serve } from "../support/serve.ts";
import { scratchFile } from "./ccw.ts";
import { ccw } from "./run.ts";

const TOKEN = "a-token-for-the-demo-test";

describe("ccw serve", () => {
  it("names the secret variables in its help", async () => {
    expect((await ccw(["serve", "--help"])).stdout).toMatch(/CCW_ADMIN_TOKEN.*CCW_WEBHOOK_SECRET/s);
  });

  it.each([
    ["no tokens", () => ({})],
    ["an admin token", () => ({ CCW_ADMIN_TOKEN: TOKEN })],
    ["only a webhook secret", () => ({ CCW_WEBHOOK_SECRET: TOKEN })],
    ["only a reader token", () => ({ CCW_TOKENS_FILE: scratchFile("t", `[{"token":"${TOKEN}","role":"reader"}]`) })],
  ])("plays the demo with %s, stays up and says what to try", async (_, env) => {
    const { url, output } = await serve(env(), ["--demo"]);
    await until("the demo", () => output().includes("ccw tail"));
    expect(output()).toContain(`inspector at ${url}/`);
    expect(output()).not.toContain(TOKEN);
    const client = new ChannelClient({ baseUrl: url, token: TOKEN });
    const { text } = await client.briefing("grocery-agent");
    expect(text).toContain("Order this week's groceries");
    expect(text).not.toContain("savings account");
  });

  it("suggests commands that work in a clone, when npm started it", async () => {
    const { output } = await serve({ npm_command: "run" }, ["--demo"]);
    await until("the demo", () => output().includes("ccw tail"));
    expect(output()).toContain("  npx ccw tail");
  });

  it("shows a turn with a pin and a correction, and again on a store that kept the first demo", async () => {
    const { client } = await serveHere();
    for (const text of [await playCase(client), await playCase(client)]) {
      expect(text).toMatch(/pinned.*\n> Ask me before/);
      expect(text).toMatch(/^New:.*replaces #6[^\n]*\n> Only 58 euros/ms);
      expect(text).not.toMatch(/> 120 euros|savings account/);
    }
    expect((await client.channelMessages("household")).messages).toHaveLength(7);
    expect((await client.status()).requests).toMatchObject([{ isForPerson: true }, { state: "seen" }]);
    expect((await client.listProblems()).channels).toEqual([]);
    const { turns } = await client.history("grocery-agent", { limit: 3 });
    expect(turns.map(({ confirmed }) => confirmed)).toEqual([true, false, true]);
  });
});
