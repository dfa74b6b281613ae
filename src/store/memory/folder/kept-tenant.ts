import type { StoreOptions } from "../../../window/store.ts";
import type { HistoryRecord } from "../history.ts";
import type { Journal, RecordKey, RecordKind } from "../journal.ts";
import type { ParsedMessages } from "../parsed-messages.ts";
import type { AgentRecord } from "../registry.ts";
import type { ChannelRecord } from "../ring.ts";
import type { SessionRecord } from "../sessions.ts";
import { newOrigin, type Origin } from "../tenant.ts";
import { type CounterRecord, TenantState } from "../tenant-state.ts";
import type { DataFile, RecordChange } from "./data-file.ts";

/** A cursor from more starts ago than this is reset. */
const EPOCHS_KEPT = 256;

interface LineageRecord {
  epoch: string;
  startedAt: number;
  earlierEpochs: [string, number][];
}

/** One tenant's state as the folder has it, and what has changed since. */
export class KeptTenant implements Journal {
  readonly origin: Origin;
  state: TenantState;
  wantsScrub = false;
  readonly #name: string;
  readonly #file: DataFile;
  readonly #newState: () => TenantState;
  readonly #unwritten = new Map<string, RecordChange>();
  readonly #insisted: ((state: TenantState) => void)[] = [];

  /** Opens a new epoch, which is what tells a restart from a copy that was restored. */
  constructor(name: string, file: DataFile, options: StoreOptions, parsed: ParsedMessages) {
    this.#name = name;
    this.#file = file;
    this.#newState = () => new TenantState(options, this, parsed);
    this.state = this.#load();
    const [last] = file.records<LineageRecord>("lineage", name);
    const earlier = last ? [...last.earlierEpochs, [last.epoch, this.state.ring.currentSeq] as const] : [];
    const { epoch, startedAt } = newOrigin(options);
    this.origin = {
      epoch,
      startedAt: last?.startedAt ?? startedAt,
      earlierEpochs: new Map(earlier.slice(-EPOCHS_KEPT)),
    };
    this.#noteLineage();
  }

  get hasUnwritten(): boolean {
    return this.#unwritten.size > 0;
  }

  get unwritten(): RecordChange[] {
    return [...this.#unwritten.values()];
  }

  put(kind: RecordKind, key: RecordKey, json: (() => string) | undefined): void {
    this.#unwritten.set(`${kind} ${key}`, [kind, this.#name, key, json]);
  }

  delete(kind: RecordKind, key: RecordKey): void {
    this.put(kind, key, undefined);
  }

  scrub(): void {
    this.wantsScrub = true;
  }

  insist(change: (state: TenantState) => void): void {
    this.#insisted.push(change);
    change(this.state);
  }

  markWritten(): void {
    this.#insisted.length = 0;
    this.#unwritten.clear();
    this.wantsScrub = false;
  }

  /** Undoes all that is unwritten, but for what was insisted on. */
  reload(): void {
    const insisted = [...this.#insisted];
    this.markWritten();
    // Lets go of the old state first, so that the two need not fit into memory together.
    this.state = this.#newState();
    this.state = this.#load();
    for (const change of insisted) this.insist(change);
    this.#noteLineage();
  }

  #load(): TenantState {
    const state = this.#newState();
    const records = <Record>(kind: RecordKind) => this.#file.records<Record>(kind, this.#name);
    for (const record of records<ChannelRecord>("channel")) state.ring.restoreChannel(record);
    for (const json of this.#file.jsonOf("message", this.#name)) state.ring.restoreMessage(json);
    for (const record of records<AgentRecord>("agent")) state.registry.restore(record);
    for (const record of records<CounterRecord>("counter")) state.restoreCounter(record);
    for (const record of records<HistoryRecord>("turn")) state.history.restore(record);
    state.sessions.restore([...records<SessionRecord>("session")]);
    state.applyBounds();
    return state;
  }

  #noteLineage(): void {
    const { earlierEpochs = [], ...origin } = this.origin;
    this.put("lineage", 0, () => JSON.stringify({ ...origin, earlierEpochs: [...earlierEpochs] }));
  }
}
