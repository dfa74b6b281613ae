import type { Query } from "./query.ts";

/** How many characters of a window are read word by word. */
const SCAN_CHARS = 500_000;
/** Past that, long messages are only searched for a few rare terms, which a regular expression does much faster. */
const TAIL = { terms: 12, termChars: 12, hitsEach: 4, hitsInAll: 1000, contextChars: 100 };

/** The occurrences of one term in one text. */
export interface Mention {
  term: number;
  count: number;
  /** Where the first one starts. */
  position: number;
}

/** For each text, the terms of `query` that it holds, in the order of their first occurrence. */
export function findMentions(query: Query, texts: string[]): Mention[][] {
  const totalChars = texts.reduce((sum, text) => sum + text.length, 0);
  const headChars = totalChars <= SCAN_CHARS ? totalChars : shareOf(texts);
  const hits = new Uint32Array(query.weights.length);
  const placeOf = new Uint32Array(query.weights.length);
  let mentions: Mention[] = [];
  const record = (term: number, position: number) => {
    const known = mentions[placeOf[term] ?? 0];
    if (known?.term === term) known.count++;
    else placeOf[term] = mentions.push({ term, count: 1, position }) - 1;
    hits[term] = (hits[term] ?? 0) + 1;
  };

  const found = texts.map((text) => {
    mentions = [];
    query.find(text, 0, Math.min(text.length, headChars), record);
    return mentions;
  });

  const rare = headChars < totalChars ? rareTermPattern(query, hits) : null;
  if (rare === null) return found;
  let hitsLeft = TAIL.hitsInAll;
  for (const [index, text] of [...texts.entries()].reverse()) {
    if (text.length <= headChars) continue;
    mentions = found[index] ?? [];
    for (const [place, { term }] of mentions.entries()) placeOf[term] = place;
    rare.lastIndex = Math.max(0, headChars - TAIL.contextChars / 2);
    for (let left = Math.min(TAIL.hitsEach, hitsLeft); left > 0 && rare.test(text); left--, hitsLeft--) {
      const end = Math.min(text.length, rare.lastIndex + TAIL.contextChars);
      query.find(text, Math.max(0, rare.lastIndex - TAIL.contextChars), end, record);
      rare.lastIndex = end;
    }
  }
  return found;
}

/** The most that each text can have of SCAN_CHARS, when short ones leave their remainder to the others. */
function shareOf(texts: string[]): number {
  let left = SCAN_CHARS;
  let sharers = texts.length;
  for (const length of Uint32Array.from(texts, (text) => text.length).sort()) {
    if (length * sharers > left) break;
    left -= length;
    sharers--;
  }
  return Math.floor(left / sharers);
}

function rareTermPattern({ spellings }: Query, hits: Uint32Array): RegExp | null {
  const rarest = spellings
    .map((spelling, term) => ({ spelling, hits: hits[term] ?? 0 }))
    .filter(({ spelling }) => spelling.length > 1)
    .sort((a, b) => a.hits - b.hits || b.spelling.length - a.spelling.length);
  // A common term would use up a message's few hits before a rare one is reached.
  const chosen = rarest.slice(0, TAIL.terms).filter(({ hits }) => hits <= (rarest[0]?.hits ?? 0) + TAIL.hitsEach);
  // Spellings are letters and digits only, so they need no escaping.
  const beginnings = new Set(chosen.map(({ spelling }) => spelling.slice(0, TAIL.termChars)));
  return beginnings.size === 0 ? null : new RegExp([...beginnings].join("|"), "gi");
}
