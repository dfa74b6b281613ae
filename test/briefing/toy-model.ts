// Stands in for the embedding model: it knows a few subjects, and a few words of what lasts.
import { crc32 } from "node:zlib";
import { textsToEmbed } from "../../src/briefing/embedding.ts";
import { packVectors, unit } from "../../src/meaning/vectors.ts";
import type { Meaning } from "../../src/protocol/meaning.ts";
import type { View } from "../../src/protocol/view.ts";
import { type Draft, viewOf } from "./view.ts";

const SIZE = 256;
const LASTING = /overdrawn|vetoed/i;
const SUBJECTS = [/milk|grocer|pantry|supermarket/i, /wine|alcohol/i, /\bpet\b|greyhound/i, /overdrawn|solvent/i];

function embed(text: string): Float32Array {
  const vector = new Float32Array(SIZE);
  for (const word of text.toLowerCase().split(/\W+/)) vector[16 + (crc32(word) % (SIZE - 16))] = 1;
  for (const [axis, words] of [LASTING, ...SUBJECTS].entries()) if (words.test(text)) vector[axis] = 3;
  return unit(vector);
}

export function meaningOf(prompt: string): Meaning {
  return { prompt: embed(prompt), lasting: new Float32Array(SIZE).fill(1, 0, 1), chance: 0.05 };
}

/** The view, with the vectors of the messages that `isRead` admits. */
export function embedded(drafts: Draft[], isRead = (_windowSeq: number) => true): View {
  const view = viewOf(drafts);
  const read = view.messages.filter(({ windowSeq }) => isRead(windowSeq));
  return {
    ...view,
    vectors: new Map(read.map(({ windowSeq, content }) => [windowSeq, packVectors(textsToEmbed(content).map(embed))])),
  };
}
