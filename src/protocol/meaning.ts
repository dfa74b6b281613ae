/** What the embedding model makes of one prompt or query. Without it, matching is by words alone. */
export interface Meaning {
  /** Of length 1. */
  readonly prompt: Float32Array;
  /** Points from statements that pass towards those that last. Of length 1, and the same for every prompt. */
  readonly lasting: Float32Array;
  /** The prompt's mean cosine with the examples: what an unrelated text scores with this model. */
  readonly chance: number;
}

/** A message's passages, one vector after another, each as long as a prompt's. Only their directions count. */
export type Vectors = Int8Array;

/** Never rejects, and gives undefined rather than hold up a turn. */
export type Understand = (text: string) => Promise<Meaning | undefined>;
