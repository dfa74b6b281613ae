import type { RecordChange } from "../records.ts";
import type { Index } from "./indexes.ts";

type Key = string | number;

/** How the rows of one kind lie in a store. Without these, a row is its own JSON. */
export interface Codec<Row> {
  encode(row: Row): string;
  decode(json: string): Row;
}

/** The records of one kind, with their indexes. A row is replaced and never changed, so readers may keep one. */
export class Table<Row, Indexes extends Record<string, Index<Row>> = Record<string, Index<Row>>> {
  readonly kind: string;
  readonly index: Indexes;
  readonly codec: Codec<Row>;
  readonly #rows = new Map<string, Row>();
  readonly #indexes: Index<Row>[];
  readonly #journal: Journal;

  constructor(kind: string, journal: Journal, index: Indexes, codec?: Codec<Row>) {
    this.kind = kind;
    this.index = index;
    this.codec = codec ?? { encode: JSON.stringify, decode: JSON.parse };
    this.#indexes = Object.values(index);
    this.#journal = journal;
  }

  get size(): number {
    return this.#rows.size;
  }

  get(key: Key): Row | undefined {
    return this.#rows.get(String(key));
  }

  rows(): Iterable<Row> {
    return this.#rows.values();
  }

  set(key: Key, row: Row | undefined): void {
    const before = this.get(key);
    if (row === before) return;
    this.#journal.note({ table: this as Table<unknown>, key: String(key), before, after: row });
    this.restore(String(key), row);
  }

  delete(key: Key): void {
    this.set(key, undefined);
  }

  /** Sets a row past the journal. */
  restore(key: string, row: Row | undefined): void {
    const before = this.#rows.get(key);
    if (before !== undefined) for (const index of this.#indexes) index.remove(before);
    if (row === undefined) {
      this.#rows.delete(key);
      return;
    }
    this.#rows.set(key, row);
    for (const index of this.#indexes) index.add(row);
  }
}

export interface RowChange {
  readonly table: Table<unknown>;
  readonly key: string;
  readonly before: unknown;
  readonly after: unknown;
}

/** What has changed since the last commit, so that it can be written or taken back. */
export class Journal {
  readonly #log: RowChange[] = [];

  get length(): number {
    return this.#log.length;
  }

  note(change: RowChange): void {
    this.#log.push(change);
  }

  /** Takes back all but the first `length` changes. */
  undo(length = 0): void {
    for (const { table, key, before } of this.#log.splice(length).reverse()) table.restore(key, before);
  }

  clear(): void {
    this.#log.length = 0;
  }

  /** One for each row that ends up other than it began. */
  netChanges(): RowChange[] {
    const net = new Map<string, RowChange>();
    for (const change of this.#log) {
      const name = `${change.table.kind} ${change.key}`;
      const first = net.get(name);
      net.set(name, first ? { ...first, after: change.after } : change);
    }
    return [...net.values()].filter(({ before, after }) => before !== after);
  }
}

export function recordOf({ table, key, after }: RowChange): RecordChange {
  return [table.kind, key, after === undefined ? undefined : table.codec.encode(after)];
}
