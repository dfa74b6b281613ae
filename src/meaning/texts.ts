import { LASTING_EXAMPLES, PASSING_EXAMPLES, textsToEmbed } from "../briefing/embedding.ts";
import type { Meaning, Vectors } from "../protocol/meaning.ts";
import type { Embed } from "./encoder.ts";
import { dot, meanOf, packVectors, unit } from "./vectors.ts";

/** What a model makes of the example sentences. Prompts are measured against it. */
export interface Examples {
  readonly lasting: Meaning["lasting"];
  readonly mean: Float32Array;
}

export async function embedMessage(content: string, embed: Embed): Promise<Vectors> {
  return packVectors(await embedEach(textsToEmbed(content), embed));
}

export async function embedExamples(embed: Embed): Promise<Examples> {
  const lasting = await embedEach(LASTING_EXAMPLES, embed);
  const passing = await embedEach(PASSING_EXAMPLES, embed);
  const difference = meanOf([meanOf(lasting), meanOf(passing).map((value) => -value)]);
  return { lasting: unit(difference), mean: meanOf([...lasting, ...passing]) };
}

export function meaningOf(prompt: Float32Array, { lasting, mean }: Examples): Meaning {
  return { prompt, lasting, chance: dot(prompt, mean) };
}

async function embedEach(texts: readonly string[], embed: Embed): Promise<Float32Array[]> {
  const vectors: Float32Array[] = [];
  for (const text of texts) vectors.push(await embed(text));
  return vectors;
}
