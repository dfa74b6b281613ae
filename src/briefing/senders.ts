import { type Candidate, groupBy } from "./candidate.ts";
import type { Query } from "./query.ts";
import { scanWords } from "./words.ts";

/** Nobody types more of an id than this. */
const NAME_CHARS = 64;

/**
 * Sets `isNamed` where the prompt holds the words that set a sender's id apart: "finance" names `finance-agent`, and
 * "agent" does not. Names are not stemmed, or "review" would name `reviewer`.
 */
export function markNamed(candidates: Candidate[], query: Query): void {
  const senders = groupBy(candidates, ({ message }) => message.senderId).map((sent) => ({
    sent,
    words: wordsOf(sent[0]?.message.senderId ?? ""),
  }));
  const sharers = new Map<string, number>();
  for (const { words } of senders) for (const word of words) sharers.set(word, (sharers.get(word) ?? 0) + 1);

  for (const { sent, words } of senders) {
    const balance = words.reduce((sum, word) => sum + (query.spells(word) ? 1 : -1) / (sharers.get(word) ?? 1), 0);
    const isNamed = balance > 0 || (balance === 0 && query.spells(words[0] ?? ""));
    if (isNamed) for (const candidate of sent) candidate.isNamed = true;
  }
}

function wordsOf(id: string): string[] {
  const words = new Set<string>();
  scanWords(id, 0, Math.min(id.length, NAME_CHARS), (start, end) => words.add(id.slice(start, end).toLowerCase()));
  return [...words];
}
