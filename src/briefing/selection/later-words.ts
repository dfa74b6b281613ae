import { matchesOf } from "../matching/bm25.ts";
import { meaningOfPassage, similarityTo } from "../matching/closeness.ts";
import { passageWeights, placeOfMost, type Relevance, STRONG } from "../matching/relevance.ts";
import type { Candidate } from "./candidate.ts";

/** A later message is on a statement's matter if it is so similar. The best match by words alone is a little less. */
const LIKE = { least: 0.45, words: 0.3 };
/** Each of these multiplies the similarity: the same sender, and the words of a correction. */
const SIGN = 1.5;

/** A short message, or one passage of a long one, which speaks of several things. */
export interface Statement {
  readonly candidate: Candidate;
  readonly focus?: number;
}

/** For each statement, what was said on its matter since, and may have ended or changed it. */
export function laterWordsOn(statements: readonly Statement[], all: Candidate[], relevance: Relevance): Statement[][] {
  const { query, meaning } = relevance;
  const readings = all.map(({ index }) => relevance.readingOf(index));

  /** The most similar later message, and the last that is similar at all. */
  function likeThis({ candidate: { index, message }, focus }: Statement, shares: number[]) {
    const own = relevance.readingOf(index, focus);
    const matter = own && meaning && meaningOfPassage(own, meaning);
    const later = all.slice(index + 1);
    const likeness = later.map((other) => {
      const reading = readings[other.index];
      const similarity = matter && reading ? similarityTo(matter, reading) : 0;
      const signs = Number(other.message.senderId === message.senderId) + Number(other.message.saysChange);
      return Math.max(similarity, (shares[other.index] ?? 0) * LIKE.words) * SIGN ** signs;
    });
    const most = likeness.reduce((a, b) => Math.max(a, b), LIKE.least);
    return [later[likeness.lastIndexOf(most)], later[likeness.findLastIndex((each) => each >= LIKE.least)]];
  }

  const termsOf = ({ candidate: { index, message }, focus }: Statement) =>
    (focus === undefined ? query.terms[index] : message.passageTerms[focus]) ?? [];
  return matchesOf(statements.map(termsOf), query.terms).map((matches, place) => {
    const statement = statements[place] as Statement;
    const shares = matches.shares((index) => index > statement.candidate.index);
    return [...tiedTo(statement.candidate, all), ...likeThis(statement, shares)].flatMap((each) => {
      const candidate = each?.successor ?? each;
      if (!candidate) return [];
      const { index, message } = candidate;
      if (message.isShort) return { candidate };
      const isByWords = (shares[index] ?? 0) >= STRONG.words || !readings[index];
      return {
        candidate,
        focus: placeOfMost(isByWords ? passageWeights(message, matches) : relevance.ofPassages(index)),
      };
    });
  });
}

/** Its answer, the last of its thread, and a "Scratch that" which its sender wrote next. */
function tiedTo({ index, message: { correlationId, senderId }, companion }: Candidate, all: Candidate[]) {
  const later = all.slice(index + 1);
  const next = later.find(({ message }) => message.senderId === senderId);
  return [
    companion,
    correlationId ? later.findLast(({ message }) => message.correlationId === correlationId) : null,
    next?.message.isShort && next.message.saysChange ? next : null,
  ];
}
