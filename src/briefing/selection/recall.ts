import { Matches } from "../matching/bm25.ts";
import type { Query } from "../matching/query.ts";
import type { Term } from "../matching/terms.ts";
import type { Candidate } from "./candidate.ts";
import { passageWeights } from "./excerpt.ts";

/** The least `match` that is strong, how many such messages are looked into, and how many are recalled. */
const STRONG = { match: 0.5, examined: 10, recalled: 4 };
/** A prompt with no more subject words than this says little. */
const FEW_WORDS = 3;
/** A word is uncommon if at most this many of the sender's messages hold it, or this share of them. */
const UNCOMMON = { holders: 4, share: 0.05 };
const LATER_WORDS = 3;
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
    .map((candidate) => ({ candidate, weight: focusOn(candidate, query, query.weightOf) }))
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
  if (candidate.message.chars <= STATEMENT_CHARS) {
    const terms = query.terms[candidate.index] ?? [];
    return terms.reduce((sum, term, place) => sum + (terms.indexOf(term) === place ? weightOf(term) : 0), 0);
  }
  const weights = passageWeights(candidate.message, weightOf);
  const best = weights.reduce((a, b) => Math.max(a, b), 0);
  if (best > 0) candidate.focus ??= weights.indexOf(best);
  return best;
}

/** What a statement's sender has written on the same matter since, the latest first. */
export function laterWordsOn(statement: Candidate, all: Candidate[], query: Query): Candidate[] {
  const { index, focus, message } = statement;
  const sent = all.filter((each) => each.message.senderId === message.senderId);
  if (sent.at(-1) === statement) return [];

  const said = (focus === null ? query.terms[index] : message.passageTerms[focus]) ?? [];
  const matches = new Matches(
    said,
    sent.map((each) => query.terms[each.index] ?? []),
  );
  const maxHolders = Math.max(UNCOMMON.holders, sent.length * UNCOMMON.share);
  const scores = matches.scores(maxHolders);
  const later = sent
    .map((candidate, place) => ({ candidate, score: scores[place] ?? 0 }))
    .filter(({ candidate, score }) => candidate.index > index && score > 0)
    .sort((a, b) => b.score - a.score || b.candidate.index - a.candidate.index)
    .slice(0, LATER_WORDS)
    .map(({ candidate }) => candidate)
    .sort((a, b) => b.index - a.index);
  const lastOfThread =
    message.correlationId && sent.findLast((each) => each.message.correlationId === message.correlationId);
  if (lastOfThread && lastOfThread !== statement) later.unshift(lastOfThread);
  for (const each of later) focusOn(each, query, (term) => matches.weightOf(term, maxHolders));
  return later.map((each) => each.successor ?? each);
}
