import { setImmediate as settle } from "node:timers/promises";
import { expect, it, onTestFinished, vi } from "vitest";
import { Backlog, STORE_RETRY_MS } from "../../src/meaning/backlog.ts";
import { standInWindow, useFakeTimeouts } from "./support.ts";

const numbered = (name: string, count: number) => Array.from({ length: count }, (_, at) => `${name} ${at}`);

function backlogOf(...windows) {
  const backlog = new Backlog();
  for (const window of windows) backlog.follow(window);
  return backlog;
}

function workOff(backlog: Backlog, onText: (text: string, life: AbortController) => void = () => {}) {
  const life = new AbortController();
  onTestFinished(() => life.abort());
  const read: string[] = [];
  const embed = async (text: string) => {
    read.push(text);
    onText(text, life);
    life.signal.throwIfAborted();
    return Float32Array.of(0.6, -0.8);
  };
  return { read, life, done: backlog.workOff(embed, life.signal) };
}

it("embeds the newest messages first, and keeps a byte for each number", async () => {
  const window = standInWindow(...numbered("note", 40));
  const { read } = workOff(backlogOf(window));
  await settle();
  expect(read).toEqual(numbered("note", 40).reverse());
  expect(window.vectors.get("note 0")).toEqual(Int8Array.of(95, -127));
});

it("takes a message that arrives ahead of most of an old backlog", async () => {
  const window = standInWindow(...numbered("old", 100));
  const { read } = workOff(backlogOf(window), (text) => text === "old 99" && window.post("urgent"));
  await settle();
  expect(read.indexOf("urgent")).toBe(16);
});

it("does not let one tenant's long messages hold up another tenant", async () => {
  const flood = standInWindow(...numbered("A sentence of a long report. ".repeat(200), 20));
  const quiet = standInWindow("hello");
  let floodDone: number | undefined;
  workOff(backlogOf(flood, quiet), (text) => {
    if (text === "hello") floodDone = flood.vectors.size;
  });
  await settle();
  expect([floodDone, flood.vectors.size]).toEqual([1, 20]);
});

it("asks nothing of an idle window until it changes", async () => {
  useFakeTimeouts();
  const window = standInWindow("first");
  workOff(backlogOf(window));
  await settle();
  window.unembedded.mockClear();
  await vi.advanceTimersByTimeAsync(3_600_000);
  expect(window.unembedded).not.toHaveBeenCalled();
  window.post("second");
  await settle();
  expect(window.vectors.has("second")).toBe(true);
});

it("leaves a message that the model refuses to its words, and embeds the rest", async () => {
  const window = standInWindow("before", "bad", "after");
  workOff(backlogOf(window), (text) => {
    if (text === "bad") throw new Error("refused");
  });
  await settle();
  expect(["before", "bad", "after"].map((text) => window.vectors.get(text)?.length)).toEqual([2, 0, 2]);
});

it("gets past a message that ends the model each time", async () => {
  const window = standInWindow("before", "deadly", "after");
  const backlog = backlogOf(window);
  const die = (text, life) => text === "deadly" && life.abort();
  await workOff(backlog, die).done;
  await workOff(backlog, die).done;
  const { life } = workOff(backlog, die);
  await settle();
  expect(life.signal.aborted).toBe(false);
  expect(["before", "deadly", "after"].map((text) => window.vectors.get(text)?.length)).toEqual([2, 0, 2]);
});

it("does not blame a message for one death of the model", async () => {
  const window = standInWindow("innocent");
  const backlog = backlogOf(window);
  await workOff(backlog, (_, life) => life.abort()).done;
  workOff(backlog);
  await settle();
  expect(window.vectors.get("innocent")).toHaveLength(2);
});

it("serves other tenants while one's store takes no writes, and tries that one again later", async () => {
  useFakeTimeouts();
  const [down, up] = [standInWindow("waits"), standInWindow("goes on")];
  down.keepVectors.mockRejectedValueOnce(new Error("unavailable"));
  workOff(backlogOf(down, up));
  await settle();
  expect([down.vectors.size, up.vectors.size]).toEqual([0, 1]);
  await vi.advanceTimersByTimeAsync(STORE_RETRY_MS);
  expect(down.vectors.size).toBe(1);
});
