import type { Timing } from "../../../src/store/valkey/valkey-store.ts";
import type { Head, RecordChange } from "../../../src/window/records.ts";
import { openStore } from "./harness.ts";

export const put = (key: string | number, value: unknown = key): RecordChange => ["x", `${key}`, JSON.stringify(value)];
export const remove = (key: string | number): RecordChange => ["x", `${key}`, undefined];

/** A replica's copy of tenant "t", kept as the engine keeps it. */
export async function openCopy(url: string, timing: Partial<Timing> = {}) {
  const store = await openStore(url, timing);
  const records = store.tenant("t");
  const held = new Map<string, string>();
  const take = (changes: readonly RecordChange[]) => {
    for (const [kind, key, json] of changes) {
      if (json === undefined) held.delete(`${kind} ${key}`);
      else held.set(`${kind} ${key}`, json);
    }
  };
  const copy = {
    store,
    records,
    held,
    take,
    head: undefined as Head | undefined,
    async load() {
      held.clear();
      copy.head = await records.load(take);
    },
    async commit(changes: RecordChange[] = [], frees = false) {
      const commit = await records.commit(copy.head, { changes, frees, erases: frees });
      if (commit.outcome === "reload") await copy.load();
      if (commit.outcome === "behind") take(commit.missed);
      if (commit.outcome === "committed") take(changes);
      if ("head" in commit) copy.head = commit.head;
      return commit.outcome;
    },
    /** Gives how many tries it took. */
    async write(...changes: RecordChange[]) {
      let tries = 1;
      while ((await copy.commit(changes)) !== "committed") tries++;
      return tries;
    },
  };
  await copy.load();
  return copy;
}
