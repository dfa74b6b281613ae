import { type Match, placeOfMost, type Relevance } from "../matching/relevance.ts";
import type { Candidate } from "./candidate.ts";
import { laterWordsOn, type Statement } from "./later-words.ts";

/** About as many as fill their reserve at the default budget. */
const RECALLED = 12;
/** Only so many of the best may be long, and are kept for the next turn. As many pins and requests bring their later words. */
export const LEADING = 4;
/** A prompt with no more subject words than this says little, and may only continue the last. */
const FEW_WORDS = 3;

/** Besides a match's own reasons: it is the later word on another, or was recalled for the turn before. */
export type RecallReason = Match["reason"] | "follows" | "kept";

/** What a session keeps of a recall: each message's number, then its `focus` or -1. It holds no word of the prompt. */
export type Recalled = readonly number[];

export interface Recollection extends Statement {
  readonly reason: RecallReason;
}

export function recollectionOf(candidate: Candidate, relevance: Relevance): Recollection {
  const { index, message } = candidate;
  const focus = message.isShort ? undefined : placeOfMost(relevance.ofPassages(index));
  return { candidate, focus, reason: relevance.of(index).reason };
}

export interface Occasion {
  /** What the session's last turn recalled. */
  kept: Recalled;
  /** Pins and requests, oldest first. They are shown whatever the prompt, so their later words must be too. */
  standing: Candidate[];
  strongOnly: boolean;
}

/** The best matches, best first, each with its later words behind it. */
export function recall(all: Candidate[], relevance: Relevance, { kept, standing, strongOnly }: Occasion) {
  const { subjectWords, isAssent } = relevance.query;
  const isWanted = (match: Match) => subjectWords > 0 && match.value > 0 && (!strongOnly || match.isStrong);
  const current = all.filter(({ successor }) => !successor);
  const best = bestMatches(current, relevance, isWanted)
    .filter(({ message }, place) => message.isShort || place < LEADING)
    .slice(0, RECALLED);
  const continues = isAssent || subjectWords <= FEW_WORDS || !best.some(({ index }) => relevance.of(index).isStrong);
  const recalled = best
    .map((each) => recollectionOf(each, relevance))
    .toSpliced(LEADING / 2, 0, ...(continues ? restore(kept, all) : []));
  for (const { candidate } of recalled.slice(0, LEADING)) {
    const { senderId, channelId } = candidate.message;
    candidate.mayBeOutdatedBy = current.filter(
      ({ index, message }) =>
        index > candidate.index && message.senderId === senderId && message.channelId === channelId,
    );
  }
  return withLaterWords(recalled, standing.slice(-LEADING).reverse(), all, relevance);
}

/** Best first. Of equals, the newer comes first. */
export function bestMatches(candidates: Candidate[], relevance: Relevance, isWanted: (match: Match) => boolean) {
  return candidates
    .filter(({ index }) => isWanted(relevance.of(index)))
    .sort((a, b) => relevance.of(b.index).value - relevance.of(a.index).value || b.index - a.index);
}

export function keep(recalled: readonly Recollection[]): Recalled {
  return recalled
    .filter(({ reason }) => reason !== "follows")
    .slice(0, LEADING)
    .flatMap(({ candidate, focus }) => [candidate.message.windowSeq, focus ?? -1]);
}

function restore(kept: Recalled, all: Candidate[]): Recollection[] {
  const restored: Recollection[] = [];
  for (let place = 0; place < kept.length; place += 2) {
    const [windowSeq, focus = -1] = kept.slice(place, place + 2);
    const held = all.find(({ message }) => message.windowSeq === windowSeq);
    if (held?.successor) restored.push({ candidate: held.successor, reason: "kept" });
    else if (held) restored.push({ candidate: held, focus: focus < 0 ? undefined : focus, reason: "kept" });
  }
  return restored;
}

/** Each of `recalled` with its later words behind it, and then those of `standing`. */
export function withLaterWords(
  recalled: Recollection[],
  standing: Candidate[],
  all: Candidate[],
  relevance: Relevance,
) {
  const statements = [...recalled, ...standing.map((candidate) => ({ candidate }))];
  const wanted = new Map<Candidate, Recollection>();
  for (const [place, later] of laterWordsOn(statements, all, relevance).entries()) {
    for (const each of [
      ...recalled.slice(place, place + 1),
      ...later.map((word) => ({ ...word, reason: "follows" as const })),
    ]) {
      if (!wanted.has(each.candidate)) wanted.set(each.candidate, each);
    }
  }
  return wanted;
}
