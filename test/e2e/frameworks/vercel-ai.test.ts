import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { jsonSchema, tool } from "ai";
import { MockLanguageModelV3 } from "ai/test";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { serve } from "../../client/service.ts";
import { event } from "../../support/service.ts";
import { recipeIn } from "./recipe.ts";

/** The recipe on a service of its own. It lies in the checkout, where its imports resolve. */
async function setUp() {
  const service = await serve();
  await service.client.associate("grocery", ["household"], { tags: ["can:post"] });
  vi.stubEnv("CCW_URL", service.url);
  mkdirSync("build", { recursive: true });
  const folder = mkdtempSync(resolve("build/recipe-"));
  onTestFinished(() => {
    vi.unstubAllEnvs();
    rmSync(folder, { recursive: true });
  });
  // A busy machine must not pass for an outage.
  writeFileSync(join(folder, "recipe.ts"), recipeIn("ts").replace("timeoutMs: 1000", "timeoutMs: 20_000"));
  return {
    ...service,
    recipe: await import(join(folder, "recipe.ts")),
    say: (content, rest = {}) => service.client.send(event("household", content, rest)),
    confirmations: async () => (await service.client.history("grocery")).turns.map(({ confirmed }) => confirmed),
  };
}

const DONE = { type: "text", text: "Done." };
const ORDER = { type: "tool-call", toolCallId: "1", toolName: "order", input: "{}" };

/** Gives these answers in turn, and then fails. */
function standInModel(...answers) {
  const got: string[] = [];
  const model = new MockLanguageModelV3({
    async doGenerate({ prompt }) {
      const answer = answers[got.push(JSON.stringify(prompt)) - 1];
      if (!answer) throw new Error("the provider is down");
      const finishReason = { unified: answer === DONE ? "stop" : "tool-calls" };
      return { content: [answer], finishReason, usage: { inputTokens: {}, outputTokens: {} }, warnings: [] };
    },
  });
  return { model, got };
}

describe("the recipe for the Vercel AI SDK", () => {
  it("briefs each call of the model once, with what arrived during a tool call, and confirms", async () => {
    const { recipe, say, confirmations } = await setUp();
    await say("The budget is spent.");
    const order = tool({ inputSchema: jsonSchema({}), execute: () => say("Stop, the card is blocked.") });
    const { model, got } = standInModel(ORDER, DONE);
    expect(await recipe.answer(model, { order }, "main", "Buy milk")).toBe("Done.");
    expect(got).toEqual([expect.stringContaining("budget is spent"), expect.stringContaining("card is blocked")]);
    expect(got[1].match(/<\/channel-context>/g)).toHaveLength(1);
    expect(await confirmations()).toEqual([true, true]);
  });

  it("confirms nothing that the model did not answer", async () => {
    const { recipe, confirmations } = await setUp();
    await expect(recipe.answer(standInModel().model, {}, "main", "Buy milk")).rejects.toThrow("provider is down");
    expect(await confirmations()).toEqual([false]);
  });

  it("goes on in an outage, and tells the model", async () => {
    const { recipe, stop } = await setUp();
    await stop();
    const warn = vi.spyOn(console, "warn").mockImplementation(() => {});
    onTestFinished(() => warn.mockRestore());
    const { model, got } = standInModel(DONE);
    expect(await recipe.answer(model, {}, "main", "Buy milk")).toBe("Done.");
    expect(got).toEqual([expect.stringContaining("[unavailable]")]);
    expect(warn).toHaveBeenCalledOnce();
  });

  it("runs the model for a request that comes while it waits", async () => {
    const { recipe, say } = await setUp();
    const { model, got } = standInModel(DONE);
    const waiting = recipe.takeRequest(model, {});
    await say("Order the cake.", { messageType: "COMMAND", target: "grocery" });
    await waiting;
    expect(got).toEqual([expect.stringContaining("Order the cake.")]);
  });
});
