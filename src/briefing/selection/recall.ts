import type { Query } from "../matching/query.ts";
import type { Term } from "../matching/terms.ts";
import { type Candidate, isShort } from "./candidate.ts";
import { passageWeights } from "./excerpt.ts";

/** The least `match` that is strong, how many such messages are looked into, and how many are recalled. */
const STRONG = { match: 0.5, examined: 10, recalled: 4 };
/** A prompt with no more subject words than this says little. */
const FEW_WORDS = 3;

/** What a session keeps of a recall: each message's number, then its `focus` or -1. It holds no word of the prompt. */
export type Recalled = readonly number[];

export function keep(recalled: Candidate[]): number[] {
  const kept: number[] = [];
  for (const { message, focus } of recalled) kept.push(message.windowSeq, focus ?? -1);
  return kept;
}

/** The strong matches, best first. A prompt that agrees, says little or finds nothing, keeps those of the last turn. */
export function recall(matched: Candidate[], all: Candidate[], kept: Recalled, query: Query): Candidate[] {
  const strong = query.subjectWords === 0 ? [] : strongMatches(matched, query);
  const keeps = query.isAssent || query.subjectWords <= FEW_WORDS || strong.length === 0;
  const earlier = keeps ? restore(kept, all) : [];
  const own = Math.max(STRONG.recalled / 2, STRONG.recalled - earlier.length);
  const recalled = [...new Set([...strong.slice(0, own), ...earlier])].slice(0, STRONG.recalled);
  for (const candidate of recalled) candidate.isRecalled = true;
  return recalled;
}

/** BM25 also rewards words that lie pages apart, so the order comes from each message's best passage. */
function strongMatches(matched: Candidate[], query: Query): Candidate[] {
  const examined = matched
    .filter(({ match }) => match >= STRONG.match)
    .sort((a, b) => b.match - a.match || b.score - a.score || b.index - a.index)
    .slice(0, STRONG.examined);
  const weights = new Map<Candidate, number>();
  for (const candidate of examined) weights.set(candidate, focusOn(candidate, query, query.weightOf));
  return examined.sort((a, b) => (weights.get(b) ?? 0) - (weights.get(a) ?? 0));
}

function restore(kept: Recalled, all: Candidate[]): Candidate[] {
  const restored: Candidate[] = [];
  for (let place = 0; place < kept.length; place += 2) {
    const [windowSeq, focus = -1] = kept.slice(place, place + 2);
    const candidate = all.find(({ message }) => message.windowSeq === windowSeq);
    if (!candidate) continue;
    if (focus >= 0) candidate.focus = focus;
    restored.push(candidate.successor ?? candidate);
  }
  return restored;
}

/** Gives the weight of the message's statement, and sets `focus` if that is one passage: a long one speaks of several things. */
export function focusOn(candidate: Candidate, query: Query, weightOf: (term: Term) => number): number {
  if (isShort(candidate)) {
    const terms = query.terms[candidate.index] ?? [];
    return terms.reduce((sum, term, place) => sum + (terms.indexOf(term) === place ? weightOf(term) : 0), 0);
  }
  const weights = passageWeights(candidate.message, weightOf);
  const best = Math.max(0, ...weights);
  if (best > 0) candidate.focus ??= weights.indexOf(best);
  return best;
}
