import { expect, onTestFinished } from "vitest";
import { type ChannelClient, ChannelClientError } from "../../../src/client/index.ts";
import { progressOf, START } from "../../../src/protocol/cursor.ts";
import type { Cursor } from "../../../src/protocol/types.ts";
import { until } from "../../support/processes.ts";
import { event } from "../../support/service.ts";

const AGENTS = ["reader-1", "reader-2"];
const WRITERS = 3;
const MAX_POSTS = 20_000;

interface Reader {
  cursor: Cursor;
  /** Each epoch's deliveries, by content. */
  delivered: Map<string, Set<string>>;
  /** Ranges of numbers that a loss mark covered. */
  marks: [number, number][];
  /** When each reset was seen, on the checker's counter of events. */
  resets: number[];
}

/** Writes to and reads from one tenant through all its replicas while a test breaks things, then checks the promise. */
export class Checker {
  readonly acknowledged: { content: string; seq: number; sentAt: number }[] = [];
  readonly #readers = new Map<string, Reader>();
  readonly #replicas: ChannelClient[];
  readonly #faults: string[] = [];
  readonly #sent = new Set<string>();
  #loops: Promise<void>[] = [];
  #isRunning = true;
  #ticks = 0;
  #turn = 0;

  constructor(replicas: ChannelClient[]) {
    this.#replicas = replicas;
  }

  async start(name = "m"): Promise<this> {
    onTestFinished(() => this.#stop());
    for (const agentId of AGENTS) {
      await until("the association", () => this.#replica().associate(agentId, ["c0", "c1"]));
      this.#readers.set(agentId, { cursor: START, delivered: new Map(), marks: [], resets: [] });
      await until("the first read", () => this.#read(agentId, 0).then(() => true));
    }
    const writers = Array.from({ length: WRITERS }, () => this.#loop(() => this.#write(name)));
    this.#loops = [...writers, ...AGENTS.map((agentId) => this.#loop(() => this.#read(agentId, 200)))];
    return this;
  }

  /** Waits until this many more posts are acknowledged. */
  async progress(count: number): Promise<void> {
    const goal = this.acknowledged.length + count;
    await until(`${count} more acknowledgements`, () => this.acknowledged.length >= goal, 90_000);
  }

  /** Gives how many resets each reader saw, and how many deliveries a reset had to stand in for. */
  async verify() {
    await this.#stop();
    let excusedByReset = 0;
    for (const [agentId, reader] of this.#readers) {
      await until("the last read", () => this.#read(agentId, 0).then(() => true));
      for (const { content, seq, sentAt } of this.acknowledged) {
        if ([...reader.delivered.values()].some((contents) => contents.has(content))) continue;
        if (reader.marks.some(([from, to]) => from < seq && seq <= to)) continue;
        if (reader.resets.some((seenAt) => seenAt > sentAt)) excusedByReset++;
        else this.#faults.push(`${agentId} never heard of ${content}, number ${seq}`);
      }
    }
    expect(this.#faults).toEqual([]);
    return { resets: [...this.#readers.values()].map((reader) => reader.resets.length), excusedByReset };
  }

  async #stop(): Promise<void> {
    this.#isRunning = false;
    await Promise.all(this.#loops);
  }

  async #loop(step: () => Promise<void>): Promise<void> {
    while (this.#isRunning && this.#sent.size < MAX_POSTS) {
      // Polls through an outage.
      await until("an answer", async () => {
        await step().catch((error) => {
          if (error instanceof ChannelClientError && (error.status ?? 503) === 503 && this.#isRunning) throw error;
          if (this.#isRunning) this.#faults.push(String(error));
        });
        return true;
      });
    }
  }

  #replica(): ChannelClient {
    return this.#replicas[this.#turn++ % this.#replicas.length];
  }

  // No messageId, so a command that the service sent twice would show as two deliveries.
  async #write(name: string): Promise<void> {
    const sentAt = this.#ticks++;
    const content = `${name}-${sentAt}`;
    this.#sent.add(content);
    const { currentWindowSeq } = await this.#replica().send(event(`c${sentAt % 2}`, content));
    this.acknowledged.push({ content, seq: currentWindowSeq, sentAt });
  }

  async #read(agentId: string, waitMs: number): Promise<void> {
    const reader = this.#readers.get(agentId);
    const window = await this.#replica().getContext(agentId, { ...reader.cursor, waitMs, limit: 10_000 });
    const { reset, since, overflow, next } = progressOf(window, reader.cursor);
    if (reset) {
      reader.resets.push(this.#ticks++);
      reader.marks = [];
    }
    if (overflow) reader.marks.push([since, window.lastEvictionWindowSeq]);
    const delivered = reader.delivered.get(window.epoch) ?? new Set();
    reader.delivered.set(window.epoch, delivered);
    for (const { content } of window.messages) {
      if (delivered.has(content)) this.#faults.push(`${agentId} got ${content} twice in one epoch`);
      if (!this.#sent.has(content)) this.#faults.push(`${agentId} got ${content}, which is not its tenant's`);
      delivered.add(content);
    }
    reader.cursor = next;
  }
}
