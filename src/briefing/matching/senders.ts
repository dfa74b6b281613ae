import { STOP_WORDS } from "./english.ts";
import { partsOf, wordsOf } from "./terms.ts";

/** Nobody types more of an id than this. */
const NAME_CHARS = 64;

/**
 * The senders whose ids the prompt sets apart: "finance" names `finance-agent`, and "agent" does not.
 * Names are not stemmed, or "review" would name `reviewer`.
 */
export function namedSenders(prompt: string, senderIds: Iterable<string>): Set<string> {
  // "Will" and "May" can be names, and "will" and "I" cannot.
  const spelt = lowerParts(prompt, (part) => !STOP_WORDS.has(part) && part !== "I");
  const senders = [...senderIds].map((id) => ({ id, words: [...lowerParts(id.slice(0, NAME_CHARS), () => true)] }));
  const sharers = new Map<string, number>();
  for (const { words } of senders) for (const word of words) sharers.set(word, (sharers.get(word) ?? 0) + 1);

  const named = senders.filter(({ words }) => {
    const balance = words.reduce((sum, word) => sum + (spelt.has(word) ? 1 : -1) / (sharers.get(word) ?? 1), 0);
    return balance > 0 || (balance === 0 && spelt.has(words[0] ?? ""));
  });
  return new Set(named.map(({ id }) => id));
}

function lowerParts(text: string, counts: (part: string) => boolean): Set<string> {
  const parts = new Set<string>();
  for (const word of wordsOf(text)) for (const part of partsOf(word)) if (counts(part)) parts.add(part.toLowerCase());
  return parts;
}
