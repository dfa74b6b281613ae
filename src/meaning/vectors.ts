import type { Vectors } from "../protocol/meaning.ts";

/** The direction of the vectors' sum, of length 1. */
export function meanDirection(vectors: readonly Float32Array[]): Float32Array {
  const sum = sumOf(vectors);
  const length = Math.hypot(...sum) || 1;
  return sum.map((value) => value / length);
}

/** Points from the mean of one set of vectors towards the mean of another. Of length 1. */
export function directionBetween(from: readonly Float32Array[], to: readonly Float32Array[]): Float32Array {
  const backwards = sumOf(from).map((value) => -value / from.length);
  return meanDirection([backwards, sumOf(to).map((value) => value / to.length)]);
}

/** A message's passages as they are kept: one byte for each number. */
export function packVectors(passages: readonly Float32Array[]): Vectors {
  return Int8Array.from(
    passages.flatMap((vector) => {
      const largest = Math.max(...vector.map(Math.abs)) || 1;
      return Array.from(vector, (value) => Math.round((127 * value) / largest));
    }),
  );
}

function sumOf(vectors: readonly Float32Array[]): Float32Array {
  const sum = new Float32Array(vectors[0]?.length ?? 0);
  return sum.map((_, place) => vectors.reduce((total, vector) => total + (vector[place] ?? 0), 0));
}
