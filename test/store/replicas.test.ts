import { randomUUID } from "node:crypto";
import { setImmediate } from "node:timers/promises";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import type { Batch, Commit, Head, RecordChange, RecordStore } from "../../src/window/records.ts";
import { Windows } from "../../src/window/windows.ts";
import { contents } from "../support/app.ts";
import { event } from "../support/service.ts";
import { BOUNDS, handle, NOON, times } from "./handle.ts";
import { replicaSuite } from "./model-suite.ts";
import type { SharedStore } from "./replica-run.ts";

/** The least that a shared store must do, with a turn of the event loop for each way to it. */
class SimulatedStore implements SharedStore {
  records = new Map<string, RecordChange>();
  stream = new Map<number, readonly RecordChange[]>();
  head: Head;
  listeners: (() => void)[] = [];
  isFull = false;
  loads = 0;

  async empty() {
    this.listeners = [];
    this.reset(new Map());
  }

  reset(records: SimulatedStore["records"]) {
    this.records = records;
    this.stream.clear();
    this.head = { epoch: randomUUID(), version: 0 };
  }

  async dropStream() {
    this.stream.clear();
  }

  async snapshot() {
    const records = new Map(this.records);
    return async () => this.reset(records);
  }

  async connect(): Promise<RecordStore> {
    const tenant = () => ({
      load: async (take) => {
        this.loads++;
        take([...this.records.values()].reverse());
        return this.head;
      },
      commit: async (base, batch) => {
        await setImmediate();
        return setImmediate(this.commit(base, batch));
      },
      get: async (kind, key) => this.records.get(`${kind} ${key}`)?.[2],
      watch: (listener) => void this.listeners.push(listener),
    });
    return { isShared: true, tenant, async close() {} };
  }

  commit(base: Head, { changes, frees }: Batch): Commit {
    const { epoch, version } = this.head;
    if (base.epoch !== epoch || (base.version < version && !this.stream.has(base.version)))
      return { outcome: "reload" };
    const missed = [...this.stream].flatMap(([from, some]) => (from >= base.version ? some : []));
    if (missed.length > 0) return { outcome: "behind", head: this.head, missed };
    if (changes.length === 0) return { outcome: "committed", head: this.head };
    if (this.isFull && !frees) return { outcome: "refused", cause: "the store is full" };
    for (const [kind, key, json] of changes) {
      if (json === undefined) this.records.delete(`${kind} ${key}`);
      else this.records.set(`${kind} ${key}`, [kind, key, json]);
    }
    this.stream.set(version, changes);
    this.head = { epoch, version: version + 1 };
    for (const listener of this.listeners) listener();
    return { outcome: "committed", head: this.head };
  }
}

describe("the engine over a shared store", () => {
  replicaSuite(new SimulatedStore(), 60);

  async function start() {
    const [shared, time] = [new SimulatedStore(), { now: NOON }];
    await shared.empty();
    const windows = new Windows(await shared.connect(), { ...BOUNDS, clock: () => time.now });
    onTestFinished(() => windows.close());
    const s = handle(windows.tenant("t"));
    await s.associate("a", ["c", "d"]);
    await s.send(event("c", "kept"), event("d", "erased"));
    return { ...s, shared, windows, time };
  }

  it("takes a deletion that shares its round with a post which the full store refuses", async () => {
    const s = await start();
    s.shared.isFull = true;
    const [post, deletion] = await Promise.allSettled([s.send(event("c", "refused")), s.window.deleteChannel("d")]);
    expect([post.reason.code, deletion.status]).toEqual(["store_unavailable", "fulfilled"]);
    expect(contents(await s.read("a"))).toEqual(["kept"]);
    expect(await s.offer("a")).toMatchObject({ turnId: null, shown: [1] });
    expect(s.windows.fault).toContain("the store is full");
    s.shared.isFull = false;
    await s.send(event("c", "taken"));
    expect(s.windows.fault).toBeUndefined();
  });

  it("expires a large backlog in several commits, before it answers or writes", async () => {
    const s = await start();
    for (const batch of times(5, String)) await s.send(...times(1000, (i) => event(`${batch}-${i % 10}`, "x")));
    const { version } = s.shared.head;
    s.time.now += BOUNDS.ttlMs;
    const [, read] = await Promise.all([s.send(event("c", "fresh")), s.read("a")]);
    expect([contents(read), read.lastExpiredWindowSeq, s.shared.head.version - version]).toEqual([["fresh"], 2, 3]);
  });

  it("lets go of an idle tenant, reports on it without loading it, and still expires its messages", async () => {
    vi.useFakeTimers({ toFake: ["performance", "setInterval"] });
    onTestFinished(() => void vi.useRealTimers());
    const s = await start();
    const pass = async (minutes: number) => {
      await vi.advanceTimersByTimeAsync(minutes * 60_000);
      for (let round = 0; round < 10; round++) await setImmediate();
      await vi.advanceTimersByTimeAsync(1000);
    };
    await pass(11);
    await expect.poll(() => s.window.rounds.isLoaded).toBe(false);
    expect([await s.window.usage(), s.shared.loads]).toMatchObject([{ agents: 1, channels: 2 }, 1]);
    s.time.now += BOUNDS.ttlMs;
    await pass(61);
    expect([...s.shared.records.keys()].filter((name) => name.startsWith("message"))).toEqual([]);
    expect((await s.read("a")).lastExpiredWindowSeq).toBe(2);
  });
});
