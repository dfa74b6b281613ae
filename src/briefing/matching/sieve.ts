const MASK = 4095;

/** Counts hashes by their last bits. A count can be too high but never too low, which rules most out faster than a map can. */
export class Sieve {
  readonly #counts = new Uint8ClampedArray(MASK + 1);

  clear(): void {
    this.#counts.fill(0);
  }

  add(hash: number): void {
    this.#counts[hash & MASK] = this.atMost(hash) + 1;
  }

  /** How often it was added, or more; but never more than 255. */
  atMost(hash: number): number {
    return this.#counts[hash & MASK] as number;
  }

  /** The place of the next of `hashes` that may have been added, else their length. */
  nextIn(hashes: readonly number[], from: number): number {
    const counts = this.#counts;
    let place = from;
    while (place < hashes.length && counts[(hashes[place] as number) & MASK] === 0) place++;
    return place;
  }
}
