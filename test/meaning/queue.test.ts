import { expect, it, vi } from "vitest";
import { PROMPT_WAIT_MS, TextQueue } from "../../src/meaning/queue.ts";
import { useFakeTimeouts } from "./support.ts";

const VECTOR = Float32Array.of(1);

function queueTaking(ms: number) {
  useFakeTimeouts();
  const read: string[] = [];
  const queue = new TextQueue(async (text) => {
    read.push(text);
    await new Promise((done) => setTimeout(done, ms));
    if (text === "bad") throw new Error("refused");
    return VECTOR;
  });
  return { queue, read };
}

it("reads one text at a time, and a prompt before the passages that wait", async () => {
  const { queue, read } = queueTaking(100);
  void queue.embedPassage("first");
  void queue.embedPassage("second");
  const prompt = queue.embedPrompt("prompt");
  expect(read).toEqual(["first"]);
  await vi.advanceTimersByTimeAsync(200);
  expect(await prompt).toBe(VECTOR);
  expect(read).toEqual(["first", "prompt", "second"]);
});

it("gives up on a prompt after a quarter of a second, and does not read it later", async () => {
  const { queue, read } = queueTaking(1000);
  void queue.embedPassage("slow");
  const prompt = queue.embedPrompt("prompt");
  await vi.advanceTimersByTimeAsync(250);
  expect(await prompt).toBeUndefined();
  await vi.runAllTimersAsync();
  expect(read).toEqual(["slow"]);
});

it("gives up in time on a prompt that the model is still reading", async () => {
  const prompt = queueTaking(1000).queue.embedPrompt("prompt");
  await vi.advanceTimersByTimeAsync(PROMPT_WAIT_MS);
  expect(await prompt).toBeUndefined();
});

it("answers as many prompts as the model can read, when three times as many come", async () => {
  const { queue } = queueTaking(30);
  const prompts = [];
  for (let count = 0; count < 300; count++) {
    prompts.push(queue.embedPrompt("prompt"));
    await vi.advanceTimersByTimeAsync(10);
  }
  await vi.runAllTimersAsync();
  expect((await Promise.all(prompts)).filter(Boolean).length).toBeGreaterThanOrEqual(100);
});

it("goes on after a text that fails", async () => {
  const { queue } = queueTaking(10);
  const results = Promise.allSettled([queue.embedPassage("bad"), queue.embedPrompt("bad"), queue.embedPassage("good")]);
  await vi.runAllTimersAsync();
  expect(await results).toMatchObject([
    { status: "rejected" },
    { status: "fulfilled", value: undefined },
    { value: VECTOR },
  ]);
});
