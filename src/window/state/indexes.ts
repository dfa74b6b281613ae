import { createRequire } from "node:module";
import type SortedBtree from "sorted-btree";

// Node and bundlers disagree on the default export of this CommonJS package.
const { default: BTree } = createRequire(import.meta.url)("sorted-btree") as typeof SortedBtree;

/** What an index holds depends only on its table's rows, never on the order in which they came. */
export interface Index<Row> {
  add(row: Row): void;
  remove(row: Row): void;
}

type Compare<Key> = (a: Key, b: Key) => number;

/** The rows that pass `includes`, in an order in which no two are equal. Do not change the table while walking it. */
export class Sorted<Row extends Key, Key = Row> implements Index<Row> {
  readonly #tree: InstanceType<typeof BTree<Key, undefined>>;
  readonly #includes: ((row: Row) => boolean) | undefined;

  constructor(compare: Compare<Key>, includes?: (row: Row) => boolean) {
    this.#tree = new BTree(undefined, compare);
    this.#includes = includes;
  }

  get size(): number {
    return this.#tree.size;
  }

  get first(): Row | undefined {
    return this.#tree.minKey() as Row | undefined;
  }

  get last(): Row | undefined {
    return this.#tree.maxKey() as Row | undefined;
  }

  add(row: Row): void {
    if (this.#includes?.(row) ?? true) this.#tree.set(row, undefined);
  }

  remove(row: Row): void {
    if (this.#includes?.(row) ?? true) this.#tree.delete(row);
  }

  *ascending(after?: Key): Generator<Row> {
    const from = after === undefined ? this.first : this.#tree.nextHigherKey(after);
    if (from !== undefined) yield* this.#tree.keys(from) as Iterable<Row>;
  }

  *descending(before?: Key): Generator<Row> {
    for (const [row] of this.#tree.entriesReversed(before, [], before !== undefined)) yield row as Row;
  }
}

/** Each row under each of its names. */
export class Grouped<Row extends Key, Key = Row> implements Index<Row> {
  readonly #groups = new Map<string, Sorted<Row, Key>>();
  readonly #empty: Sorted<Row, Key>;
  readonly #namesOf: (row: Row) => readonly string[];
  readonly #compare: Compare<Key>;

  constructor(namesOf: (row: Row) => readonly string[], compare: Compare<Key>) {
    this.#namesOf = namesOf;
    this.#compare = compare;
    this.#empty = new Sorted(compare);
  }

  /** How many groups have rows. */
  get size(): number {
    return this.#groups.size;
  }

  names(): Iterable<string> {
    return this.#groups.keys();
  }

  of(name: string): Omit<Sorted<Row, Key>, "add" | "remove"> {
    return this.#groups.get(name) ?? this.#empty;
  }

  add(row: Row): void {
    for (const name of this.#namesOf(row)) {
      const group = this.#groups.get(name) ?? new Sorted(this.#compare);
      this.#groups.set(name, group);
      group.add(row);
    }
  }

  remove(row: Row): void {
    for (const name of this.#namesOf(row)) {
      const group = this.#groups.get(name);
      group?.remove(row);
      if (group?.size === 0) this.#groups.delete(name);
    }
  }
}

export class Sum<Row> implements Index<Row> {
  value = 0;
  readonly #amountOf: (row: Row) => number;

  constructor(amountOf: (row: Row) => number) {
    this.#amountOf = amountOf;
  }

  add(row: Row): void {
    this.value += this.#amountOf(row);
  }

  remove(row: Row): void {
    this.value -= this.#amountOf(row);
  }
}
