// What the engine asks of a store. A store keeps records, and knows no rule about what is in them.

/** A record is known by its kind and key. Without JSON it is deleted. A kind is one word; a key is any well-formed text. */
export type RecordChange = readonly [kind: string, key: string, json: string | undefined];

/** A point in the history of one tenant's records. */
export interface Head {
  /** Changes whenever the records may have gone back. */
  readonly epoch: string;
  /** Rises with each commit of an epoch. */
  readonly version: number;
  /** When the last time ended in which no service could accept posts, in milliseconds since 1970. */
  readonly gapAt?: number;
}

export interface Batch {
  /** At most one for each record. Empty where the caller only asks whether it is up to date. */
  readonly changes: readonly RecordChange[];
  /** It takes away more than it adds, so a store should take it even when full. */
  readonly frees: boolean;
  /** What it deletes or overwrites must leave no copy in the store. */
  readonly erases: boolean;
}

export type Commit =
  | { outcome: "committed"; head: Head }
  /** Nothing was written, since the store had moved on. `missed` leads, in order, from the caller's head to this one. */
  | { outcome: "behind"; head: Head; missed: readonly RecordChange[] }
  /** Nothing was written, and the caller must load again: the epoch is another, or what it missed is no longer known. */
  | { outcome: "reload" }
  /** Nothing was written, and the caller is up to date. `cause` is fit to show to anyone. */
  | { outcome: "refused"; cause: string };

/** Each call rejects with a `store_unavailable` refusal within two seconds of an outage. A commit may then have been applied. */
export interface TenantRecords {
  /**
   * Hands over all records in steps, between which other work goes on. They come in any order, and a later change of a
   * record may follow it. Gives the head that they add up to, or undefined if the caller must begin again.
   */
  load(take: (changes: readonly RecordChange[]) => void): Promise<Head | undefined>;
  /** Writes all of the batch or none, and only if the store is still at `base`. A caller that keeps losing gets to win. */
  commit(base: Head, batch: Batch): Promise<Commit>;
  /** One record's JSON, for a caller that has not loaded. */
  get(kind: string, key: string): Promise<string | undefined>;
  /** The listener is told, within a second, when the store may have left the head that it last gave this process. */
  watch(listener: () => void): void;
}

export interface RecordStore {
  /**
   * Whether other replicas write to it. If not, a new epoch continues the one before: the records are as this store's
   * last process left them, or a whole earlier copy.
   */
  readonly isShared: boolean;
  /** Called once for each name. From then on this process counts as one that can accept the tenant's posts. */
  tenant(name: string): TenantRecords;
  /** Why a write would be refused now, where the store can tell without trying one. */
  fault?(): string | undefined;
  close(): Promise<void>;
}

export interface StoreLog {
  info(details: object, message: string): void;
  warn(details: object, message: string): void;
}
