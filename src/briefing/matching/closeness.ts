import type { Meaning, Vectors } from "../../protocol/meaning.ts";

/** So many of the nearest passages say what the prompt is about, in the team's own words. */
const NEAREST = 10;

/** What the model says of a passage, or of a run of them. */
export interface Reading {
  readonly vector: Int8Array;
  /** Gives the vector the length 1. */
  readonly scale: number;
  /** To the prompt: 0 for an unrelated text, 1 for the same. */
  readonly similarity: number;
  /** These two are in standard deviations from the window's mean. */
  closeness: number;
  lasting: number;
}

/** For each message, the readings of its vectors. Only these messages count, so a hidden one changes nothing. */
export function readingsOf(vectors: readonly (Vectors | undefined)[], meaning: Meaning): Reading[][] {
  const { prompt, lasting } = meaning;
  const readings = vectors.map((each) => split(each, meaning));
  const all = readings.flat();
  const nearest = meanOf(all.toSorted((a, b) => b.similarity - a.similarity).slice(0, NEAREST), prompt.length);
  // What all of a window has in common, such as its team's jargon, tells no message from another.
  const common = meanOf(all, prompt.length);
  const subject = prompt.map((value, axis) => (value + (nearest[axis] ?? 0)) / 2 - (common[axis] ?? 0));
  for (const each of all) {
    each.closeness = dot(each.vector, subject) * each.scale;
    each.lasting = dot(each.vector, lasting) * each.scale;
  }
  standardise(all, "closeness");
  standardise(all, "lasting");
  return readings;
}

/** The first passage of a message, if the model has read it. */
export function firstReadingOf(vectors: Vectors | undefined, meaning: Meaning): Reading | undefined {
  return split(vectors, meaning)[0];
}

/** A passage in the place of the prompt. */
export function meaningOfPassage(reading: Reading, meaning: Meaning): Meaning {
  return { ...meaning, prompt: meanOf([reading], meaning.prompt.length) };
}

export function similarityTo(
  { prompt, chance }: Meaning,
  { vector, scale }: Pick<Reading, "vector" | "scale">,
): number {
  return (dot(vector, prompt) * scale - chance) / (1 - chance);
}

function split(vectors: Vectors = new Int8Array(), meaning: Meaning): Reading[] {
  const size = meaning.prompt.length;
  const readings: Reading[] = [];
  for (let end = size; end <= vectors.length; end += size) {
    const vector = vectors.subarray(end - size, end);
    const scale = 1 / (lengthOf(vector) || 1);
    readings.push({ vector, scale, similarity: similarityTo(meaning, { vector, scale }), closeness: 0, lasting: 0 });
  }
  return readings;
}

function lengthOf(vector: Int8Array): number {
  let sum = 0;
  for (let axis = 0; axis < vector.length; axis++) sum += (vector[axis] as number) * (vector[axis] as number);
  return Math.sqrt(sum);
}

function dot(vector: Int8Array, direction: Float32Array): number {
  let sum = 0;
  for (let axis = 0; axis < vector.length; axis++) sum += (vector[axis] as number) * (direction[axis] as number);
  return sum;
}

function meanOf(readings: readonly Reading[], size: number): Float32Array {
  const mean = new Float32Array(size);
  for (const { vector, scale } of readings) {
    const share = scale / readings.length;
    for (let axis = 0; axis < size; axis++) mean[axis] = (mean[axis] as number) + (vector[axis] as number) * share;
  }
  return mean;
}

function standardise(readings: readonly Reading[], key: "closeness" | "lasting"): void {
  const mean = readings.reduce((sum, each) => sum + each[key], 0) / readings.length;
  const variance = readings.reduce((sum, each) => sum + (each[key] - mean) ** 2, 0) / readings.length;
  for (const each of readings) each[key] = (each[key] - mean) / (Math.sqrt(variance) || 1);
}
