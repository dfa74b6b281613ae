export type RecordKind = "lineage" | "counter" | "channel" | "message" | "agent" | "session" | "turn";
export type RecordKey = string | number;

/** Hears what changes in one tenant's window. A record's JSON is asked for only when it is written. */
export interface Journal {
  put(kind: RecordKind, key: RecordKey, json: () => string): void;
  delete(kind: RecordKind, key: RecordKey): void;
  /** What was just deleted must leave no trace. */
  scrub(): void;
}

export const NO_JOURNAL: Journal = { put() {}, delete() {}, scrub() {} };
