import { findPostings, rarity } from "../matching/bm25.ts";
import type { Query } from "../matching/query.ts";
import type { Term } from "../matching/terms.ts";
import type { Candidate } from "./candidate.ts";
import { passageWeights } from "./excerpt.ts";

/** The least `match` that is strong, how many such messages are looked into, and how many are recalled. */
const STRONG = { match: 0.5, examined: 10, recalled: 4 };
/** A prompt with no more subject words than this says little. */
const FEW_WORDS = 3;
/** A word is uncommon if at most this many messages hold it, or this share of them. */
const UNCOMMON = { holders: 4, share: 0.03 };
const LATER_WORDS = 2;
/** A longer message speaks of several things, so only its best passage counts as what it says on the prompt. */
const STATEMENT_CHARS = 500;

/** What a session keeps of a recall: each message's number, then its `focus` or -1. It holds no word of the prompt. */
export type Recalled = readonly number[];

export function keep(recalled: Candidate[]): number[] {
  return recalled.flatMap(({ message, focus }) => [message.windowSeq, focus ?? -1]);
}

/** The strong matches, best first. A prompt that says little, or finds nothing, keeps those of the last turn. */
export function recall(ranked: Candidate[], all: Candidate[], kept: Recalled, query: Query): Candidate[] {
  const strong = query.subjectWords === 0 ? [] : strongMatches(ranked, query);
  const keeps = query.subjectWords <= FEW_WORDS || strong.length === 0;
  const earlier = keeps ? restore(kept, all) : [];
  const own = Math.max(STRONG.recalled / 2, STRONG.recalled - earlier.length);
  const recalled = [...new Set([...strong.slice(0, own), ...earlier])].slice(0, STRONG.recalled);
  for (const candidate of recalled) candidate.isRecalled = true;
  return recalled;
}

/** BM25 also rewards words that lie pages apart, so the order comes from each message's best passage. */
function strongMatches(ranked: Candidate[], query: Query): Candidate[] {
  return ranked
    .filter(({ match }) => match >= STRONG.match)
    .sort((a, b) => b.match - a.match)
    .slice(0, STRONG.examined)
    .map((candidate) => ({ candidate, weight: focusOn(candidate, query, (term) => query.weightOf(term)) }))
    .sort((a, b) => b.weight - a.weight)
    .map(({ candidate }) => candidate);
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

/** Gives the weight of the message's statement, and sets `focus` if that is one passage. */
export function focusOn(candidate: Candidate, query: Query, weightOf: (term: Term) => number): number {
  if (candidate.message.content.length <= STATEMENT_CHARS) {
    return [...new Set(query.terms[candidate.index])].reduce((sum, term) => sum + weightOf(term), 0);
  }
  const weights = passageWeights(candidate.analysis, query, weightOf);
  const best = weights.reduce((a, b) => Math.max(a, b), 0);
  if (best > 0) candidate.focus ??= weights.indexOf(best);
  return best;
}

/** Each recalled message, followed by what its sender has written on the same matter since. */
export function withLaterWords(recalled: Candidate[], all: Candidate[], query: Query): Candidate[] {
  if (recalled.length === 0) return [];
  const statements = recalled.map(({ index, analysis, focus }) => [
    ...new Set(focus === null ? query.terms[index] : analysis.passageTerms(query.termsOf)[focus]),
  ]);
  const postings = findPostings(statements.flat(), query.terms, false);
  const maxHolders = Math.max(UNCOMMON.holders, all.length * UNCOMMON.share);

  const groups = recalled.map((statement, place) => {
    const { senderId, correlationId } = statement.message;
    const isLater = (each: Candidate) => each.index > statement.index && each.message.senderId === senderId;
    const uncommon = new Map<Term, number>();
    const shared = new Map<Candidate, number>();
    for (const term of statements[place] ?? []) {
      const { texts = [], weight = 0 } = postings.get(term) ?? {};
      if (texts.length > maxHolders) continue;
      const worth = weight * rarity(texts.length, all.length);
      uncommon.set(term, worth);
      for (const holder of texts.map((index) => all[index] as Candidate).filter(isLater)) {
        shared.set(holder, (shared.get(holder) ?? 0) + worth);
      }
    }
    const closest = [...shared].sort(([a, ofA], [b, ofB]) => ofB - ofA || b.index - a.index).slice(0, LATER_WORDS);
    const later = closest.map(([holder]) => holder);
    const lastOfThread =
      correlationId && all.findLast((each) => each.message.correlationId === correlationId && isLater(each));
    if (lastOfThread) later.unshift(lastOfThread);
    for (const each of later) focusOn(each, query, (term) => uncommon.get(term) ?? 0);
    return [statement, ...later.map((each) => each.successor ?? each)];
  });
  return [...new Set(groups.flat())];
}
