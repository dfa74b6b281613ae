import { STOP_WORDS } from "./english.ts";
import { partsOf, wordsOf } from "./terms.ts";

/** Nobody types more of an id than this. */
const NAME_CHARS = 64;

/**
 * The senders whose ids the prompt sets apart: "finance" names `finance-agent`, and "agent" does not.
 * Names are not stemmed, or "review" would name `reviewer`.
 */
export function namedSenders(promptWords: readonly string[], senderIds: Iterable<string>): Set<string> {
  const sharers = new Map<string, number>();
  const senders: { id: string; words: string[] }[] = [];
  for (const id of senderIds) {
    const words = wordsOfId(id);
    senders.push({ id, words });
    for (const word of words) sharers.set(word, (sharers.get(word) ?? 0) + 1);
  }
  const spelt = new Set<string>();
  for (const word of promptWords) {
    for (const part of partsOf(word)) {
      const lower = part.toLowerCase();
      // "Will" and "May" can be names, and "will" and "I" cannot.
      if (sharers.has(lower) && !STOP_WORDS.has(part) && part !== "I") spelt.add(lower);
    }
  }
  if (spelt.size === 0) return spelt;

  const named = senders.filter(({ words }) => {
    const balance = words.reduce((sum, word) => sum + (spelt.has(word) ? 1 : -1) / (sharers.get(word) ?? 1), 0);
    return balance > 0 || (balance === 0 && spelt.has(words[0] ?? ""));
  });
  return new Set(named.map(({ id }) => id));
}

function wordsOfId(id: string): string[] {
  const parts = wordsOf(id.slice(0, NAME_CHARS)).flatMap(partsOf);
  return [...new Set(parts.map((part) => part.toLowerCase()))];
}
