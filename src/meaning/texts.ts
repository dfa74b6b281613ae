import { LASTING_EXAMPLES, PASSING_EXAMPLES, textsToEmbed } from "../briefing/embedding.ts";
import type { Meaning, Vectors } from "../protocol/meaning.ts";
import type { Embed } from "./encoder.ts";
import { directionBetween, packVectors } from "./vectors.ts";

export async function embedMessage(content: string, embed: Embed): Promise<Vectors> {
  return packVectors(await embedEach(textsToEmbed(content), embed));
}

export async function embedLasting(embed: Embed): Promise<Meaning["lasting"]> {
  return directionBetween(await embedEach(PASSING_EXAMPLES, embed), await embedEach(LASTING_EXAMPLES, embed));
}

async function embedEach(texts: readonly string[], embed: Embed): Promise<Float32Array[]> {
  const vectors: Float32Array[] = [];
  for (const text of texts) vectors.push(await embed(text));
  return vectors;
}
