// What the embedding model is given to read. Its vectors come back in a view, so nothing here needs the model.
import { passagesOf } from "./matching/passages.ts";
import { clean, sliceWhole } from "./text/clean.ts";

export { LASTING_EXAMPLES, PASSING_EXAMPLES } from "./matching/examples.ts";

/** Stored vectors fit only the texts that they were made of, so raise this with any change to `textsToEmbed`. */
export const TEXTS_VERSION = 1;
/** These bound the model's work for one message, and the memory of its vectors. */
export const EMBEDDED = { texts: 32, chars: 400 };

/** How many neighbouring passages share one vector. */
export function passagesPerVector(passages: number): number {
  return Math.ceil(passages / EMBEDDED.texts);
}

/** At least one text for any content. A message's vectors are those of these, in this order. */
export function textsToEmbed(content: string): string[] {
  const passages = passagesOf(clean(content).trimEnd());
  const step = passagesPerVector(passages.length);
  return Array.from({ length: Math.ceil(passages.length / step) }, (_, run) =>
    sliceWhole(passages.slice(run * step, (run + 1) * step).join(""), 0, EMBEDDED.chars).trim(),
  );
}

/** Empty if there is nothing to embed. */
export function promptToEmbed(prompt: string): string {
  return endsOf(prompt.trim(), EMBEDDED.chars).trim();
}

/** Of a longer prompt only the two ends are read: the request stands before or after what was pasted. */
export function endsOf(prompt: string, maxChars: number): string {
  const half = maxChars / 2;
  return clean(prompt.length > maxChars ? `${prompt.slice(0, half)}\n${prompt.slice(-half)}` : prompt);
}
