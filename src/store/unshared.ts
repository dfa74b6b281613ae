import { randomBytes } from "node:crypto";
import type { Batch, Head, RecordChange, RecordStore, TenantRecords } from "../window/records.ts";

/** A tenant's records where this process is the only writer, and so is never behind. `write` gives the cause of a refusal. */
export function unsharedRecords(
  read: () => Iterable<RecordChange>,
  write: (batch: Batch) => string | undefined,
): TenantRecords {
  // A new epoch at each start is what tells a restart from a copy that was restored.
  let head: Head = { epoch: randomBytes(8).toString("hex"), version: 0 };
  let isRefusing = false;
  return {
    async load(take) {
      for (const record of read()) take([record]);
      return head;
    },
    async commit(_base, batch) {
      if (batch.changes.length === 0) return { outcome: "committed", head };
      const cause = write(batch);
      // Qhorus does not send a refused post again, so a full disk is a gap like any other outage.
      if (isRefusing && cause === undefined) head = { ...head, gapAt: Date.now() };
      isRefusing = cause !== undefined;
      return cause === undefined ? { outcome: "committed", head } : { outcome: "refused", cause };
    },
    get: async () => undefined,
    watch() {},
  };
}

/** Keeps nothing, so a restart forgets it all. */
export const NO_STORE: RecordStore = {
  isShared: false,
  tenant: () =>
    unsharedRecords(
      () => [],
      () => undefined,
    ),
  async close() {},
};
