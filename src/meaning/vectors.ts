import type { Vectors } from "../protocol/meaning.ts";

export function meanOf(vectors: readonly Float32Array[]): Float32Array {
  const sumAt = (place: number) => vectors.reduce((sum, vector) => sum + (vector[place] ?? 0), 0);
  return Float32Array.from(vectors[0] ?? [], (_, place) => sumAt(place) / vectors.length);
}

export function dot(first: Float32Array, second: Float32Array): number {
  return first.reduce((sum, value, place) => sum + value * (second[place] ?? 0), 0);
}

/** The same direction, of length 1. */
export function unit(vector: Float32Array): Float32Array {
  const length = Math.sqrt(dot(vector, vector)) || 1;
  return vector.map((value) => value / length);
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
