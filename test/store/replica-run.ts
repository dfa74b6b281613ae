import { expect } from "vitest";
import { Refusal } from "../../src/protocol/problem.ts";
import type { WindowBounds } from "../../src/window/options.ts";
import type { RecordStore } from "../../src/window/records.ts";
import { Windows } from "../../src/window/windows.ts";
import { handle, times } from "./handle.ts";
import type { Model } from "./model.ts";
import { Run } from "./model-run.ts";
import { REPLICAS } from "./model-steps.ts";

/** A store that replicas share, and what can befall it. The tenant is "t". */
export interface SharedStore {
  empty(): Promise<unknown>;
  connect(): Promise<RecordStore>;
  /** Forgets the latest changes, as if many more had come, so that a replica which is behind must load again. */
  dropStream(): Promise<unknown>;
  /** Gives the function that takes the store back to now, and resolves once it can be used again. */
  snapshot(): Promise<() => Promise<unknown>>;
}

/** The same steps, each on any of several replicas, and their faults. */
export class ReplicaRun extends Run {
  replicas: { store: Windows; s: ReturnType<typeof handle> }[] = [];
  saved: { model: Model; restore(): Promise<unknown> } | undefined;
  isLosingAnswer = false;

  constructor(
    readonly shared: SharedStore,
    bounds: WindowBounds,
    tally: Record<string, number>,
  ) {
    super(undefined, undefined, bounds, tally);
  }

  async start() {
    await this.shared.empty();
    this.replicas = await Promise.all(times(REPLICAS, (index) => this.connect(index)));
  }

  async connect(index: number) {
    const clock = () => this.model.now;
    const store = new Windows(this.faulty(await this.shared.connect(), index), { ...this.options, clock });
    const s = handle(store.tenant("t"), clock);
    await s.window.ready();
    return { store, s };
  }

  /** The last replica hears no news, and so is behind whenever it is asked. */
  faulty(store: RecordStore, index: number): RecordStore {
    const tenant = (name: string) => {
      const records = store.tenant(name);
      return {
        load: (take) => records.load(take),
        get: (kind, key) => records.get(kind, key),
        watch: (listener) => index < REPLICAS - 1 && records.watch(listener),
        commit: async (base, batch) => {
          const commit = await records.commit(base, batch);
          if (commit.outcome === "reload" || commit.outcome === "behind") this.tally[commit.outcome]++;
          const hasPost = commit.outcome === "committed" && batch.changes.some(([kind]) => kind === "counter");
          if (!(this.isLosingAnswer && hasPost)) return commit;
          this.isLosingAnswer = false;
          this.tally.lostAnswers++;
          throw new Refusal("store_unavailable", "the answer was lost");
        },
      };
    };
    return { isShared: true, tenant, close: () => store.close() };
  }

  get handles() {
    return this.replicas.map(({ s }) => s);
  }

  async close() {
    await Promise.all(this.replicas.map(({ store }) => store.close()));
  }

  async take(step) {
    this.s = this.handles[step.replica ?? 0];
    await super.take(step);
  }

  /** A write is answered only once all that is due has been committed with it. */
  async wait(step) {
    await super.wait(step);
    await this.s.window.dissociate("nobody");
  }

  async restart({ replica }) {
    await this.replicas[replica].store.close();
    this.replicas[replica] = await this.connect(replica);
  }

  async race({ channelId }) {
    const events = this.handles.flatMap((s) =>
      times(2, () => ({
        s,
        event: this.eventOf({ channelId, senderId: "s", messageType: "STATUS", content: "NOTE" }),
      })),
    );
    const numbers = await Promise.all(events.map(async ({ s, event }) => (await s.send(event)).currentWindowSeq));
    const first = this.model.seq + 1;
    expect(numbers.toSorted((a, b) => a - b)).toEqual(times(events.length, (i) => first + i));
    this.accept(times(events.length, (i) => events[numbers.indexOf(first + i)].event));
  }

  async loseAnswer({ channelId }) {
    const event = this.eventOf({ channelId, senderId: "s", messageType: "STATUS", content: "NOTE" });
    this.isLosingAnswer = true;
    await expect(this.s.send(event)).rejects.toMatchObject({ code: "store_unavailable" });
    this.accept([event]);
  }

  async dropStream() {
    await this.shared.dropStream();
  }

  async save() {
    await this.s.window.dissociate("nobody");
    this.saved = { model: this.model.copy(), restore: await this.shared.snapshot() };
  }

  async goBack({ channelId }) {
    if (!this.saved) return this.save();
    // So that there is something to lose, which a replica has seen.
    await this.race({ channelId });
    const { model, restore } = this.saved;
    this.saved = undefined;
    this.endedEpochs.add((await this.s.window.listChannels({ limit: 1 })).epoch);
    await restore();
    model.advance(this.model.now - model.now);
    this.model = model;
    await this.s.window.dissociate("nobody");
    this.startOver("restart");
    this.tally.wentBack++;
  }
}
