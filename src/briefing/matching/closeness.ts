import type { Meaning, Vectors } from "../../protocol/meaning.ts";

/** So many of the nearest passages say what the prompt is about, in the team's own words. */
const NEAREST = 10;

/** What the model says of a passage, or of a run of them. */
export interface Reading {
  readonly vector: Int8Array;
  /** Gives the vector the length 1. */
  readonly scale: number;
  /** To the prompt: 0 for an unrelated text, 1 for the same. */
  similarity: number;
  /** These two are in standard deviations from the window's mean. */
  closeness: number;
  lasting: number;
}

/** For each message, the readings of its vectors. Only these messages count, so a hidden one changes nothing. */
export function readingsOf(vectors: readonly (Vectors | undefined)[], meaning: Meaning): Reading[][] {
  const { prompt, lasting } = meaning;
  const readings = vectors.map((each) => split(each, prompt.length));
  const all = readings.flat();
  // What all of a window has in common, such as its team's jargon, tells no message from another.
  const centre = meanOf(all, prompt.length);
  const apart = prompt.map((value, axis) => value - (centre[axis] ?? 0));
  for (const each of all) {
    each.similarity = aboveChance(along(each, prompt), meaning);
    each.closeness = along(each, apart);
    each.lasting = along(each, lasting);
  }
  const nearest = meanOf(all.toSorted((a, b) => b.closeness - a.closeness).slice(0, NEAREST), prompt.length);
  const subject = nearest.map((value, axis) => value - (centre[axis] ?? 0));
  for (const each of all) each.closeness += along(each, subject);
  standardise(all, "closeness");
  standardise(all, "lasting");
  return readings;
}

/** A message in the place of the prompt, if the model has read it. */
export function meaningOfMessage(vectors: Vectors | undefined, meaning: Meaning): Meaning | undefined {
  const first = split(vectors, meaning.prompt.length).slice(0, 1);
  return first.length > 0 ? { ...meaning, prompt: meanOf(first, meaning.prompt.length) } : undefined;
}

export function similarityOf(a: Reading, b: Reading, meaning: Meaning): number {
  return aboveChance(along(a, b.vector) * b.scale, meaning);
}

function aboveChance(cosine: number, { chance }: Meaning): number {
  return (cosine - chance) / (1 - chance);
}

function split(vectors: Vectors = new Int8Array(), size: number): Reading[] {
  const readings: Reading[] = [];
  for (let end = size; end <= vectors.length; end += size) {
    const vector = vectors.subarray(end - size, end);
    readings.push({ vector, scale: 1 / Math.sqrt(dot(vector, vector) || 1), similarity: 0, closeness: 0, lasting: 0 });
  }
  return readings;
}

function along({ vector, scale }: Reading, direction: Float32Array | Int8Array): number {
  return dot(vector, direction) * scale;
}

function dot(a: Int8Array, b: Float32Array | Int8Array): number {
  let sum = 0;
  for (let axis = 0; axis < a.length; axis++) sum += (a[axis] as number) * (b[axis] as number);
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
