import type { AnalysedMessage } from "../analysis.ts";
import type { Query } from "../matching/query.ts";
import { spread } from "../matching/spread.ts";
import type { Term } from "../matching/terms.ts";
import { sliceWhole } from "../text/clean.ts";
import type { Body } from "../text/page.ts";
import { CUT, joinPassages, quotableChars, quote, quotedLength } from "../text/quote.ts";

/** What makes a passage worth its room. A message's ends tend to hold its subject and its verdict. */
const WORTH = { focus: 3, match: 1, specifics: 1.5, odd: 2, first: 1, last: 0.3 };
/** A passage is full of specifics if it has one in so many characters. */
const CHARS_PER_SPECIFIC = 40;
/** What a passage passes to its neighbours at each step, so that an excerpt is a few runs and not scattered lines. */
const SPREAD = { forward: 0.4, back: 0.3 };
/** A passage matches in full only if this share of its words goes beyond what is looked for. */
const NOVEL_SHARE = 0.5;
/** A term is common if it occurs in about half of a message's passages. An odd passage has few of them, and few passages are odd. */
const ODD = { commonShare: 0.5, commonTerms: 0.2, share: 0.2 };
const LEAST_CHARS = 30;

interface Wishes {
  query: Query;
  /** The passage that must be there. */
  focus: number | null;
  /** The passages of an earlier, shorter excerpt, which stay. */
  kept?: ReadonlySet<number>;
  /** Passages and specifics that the reader has from elsewhere. */
  repeated?: ReadonlyMap<number, unknown>;
  told?: ReadonlySet<string>;
}

/** The worthiest passages that can be quoted in `chars`, or null if that is too little for any. */
export function excerptOf(message: AnalysedMessage, chars: number, wishes: Wishes): Body | null {
  const { passages } = message;
  const worth = worthOf(message, wishes);
  const places = new Set(wishes.kept);
  const offered = [...passages.keys()]
    .filter((place) => !places.has(place) && !wishes.repeated?.has(place))
    .sort((a, b) => (worth[b] ?? 0) - (worth[a] ?? 0));

  let left = chars - quote(joinPassages(passages, places)).length - 1;
  for (const place of offered) {
    // A passage adds a mark where it splits a gap, and saves one where it closes it.
    const gapsBeside = [place - 1, place + 1].filter((beside) => beside in passages && !places.has(beside)).length;
    const cost =
      quotedLength(passages[place] ?? "") + (gapsBeside === 0 ? -CUT.length : (gapsBeside - 1) * (CUT.length + 3));
    if (cost > left && places.size === 0) return startOf(passages, place, chars);
    if (cost > left) continue;
    places.add(place);
    left -= cost;
  }
  return places.size === 0 ? null : { text: quote(joinPassages(passages, places)), places };
}

function startOf(passages: readonly string[], place: number, chars: number): Body | null {
  const passage = passages[place] ?? "";
  const start = sliceWhole(passage, 0, quotableChars(passage, chars));
  return start.length < LEAST_CHARS
    ? null
    : { text: quote(place > 0 ? `${CUT} ${start}` : start, true), places: new Set() };
}

function worthOf(message: AnalysedMessage, { query, focus, told }: Wishes): number[] {
  const { passages } = message;
  const matches = passageWeights(message, query.weightOf);
  const bestMatch = matches.reduce((a, b) => Math.max(a, b), 1);
  const odd = oddOnesOut(message.passageTerms);
  const counted = new Set<string>();
  const own = Array.from(message.specifics, (specifics, place) => {
    const before = counted.size;
    for (const specific of specifics) if (!told?.has(specific)) counted.add(specific);
    const density = ((counted.size - before) * CHARS_PER_SPECIFIC) / (passages[place]?.length ?? 1);
    return (
      (WORTH.match * (matches[place] ?? 0)) / bestMatch +
      WORTH.specifics * Math.min(1, density) +
      (odd.has(place) ? WORTH.odd : 0) +
      (place === focus ? WORTH.focus : 0) +
      (place === 0 ? WORTH.first : place === passages.length - 1 ? WORTH.last : 0)
    );
  });
  const { fromBefore, fromAfter } = spread(own, SPREAD);
  return Array.from(own, (worth, place) => worth + (fromBefore[place] ?? 0) + (fromAfter[place] ?? 0));
}

/** In a list of like lines, those in words of their own: the blocker among the nits, or the lead-in that says what the list is. */
function oddOnesOut(passageTerms: readonly Term[][]): Set<number> {
  const counts = new Map<Term, number>();
  for (const terms of passageTerms) for (const term of terms) counts.set(term, (counts.get(term) ?? 0) + 1);
  const isCommon = (term: Term) => (counts.get(term) ?? 0) > passageTerms.length * ODD.commonShare;
  const odd = [...passageTerms.keys()].filter((place) => {
    const terms = passageTerms[place] ?? [];
    return terms.filter(isCommon).length < terms.length * ODD.commonTerms;
  });
  return new Set(odd.length <= passageTerms.length * ODD.share ? odd : []);
}

/** For each passage, the weight of its terms. One that only restates what is looked for has little. */
export function passageWeights(message: AnalysedMessage, weightOf: (term: Term) => number): number[] {
  return Array.from(message.passageTerms, (terms) => {
    let weight = 0;
    let others = 0;
    terms.forEach((term, place) => {
      const ofTerm = weightOf(term);
      if (ofTerm === 0) others++;
      else if (terms.indexOf(term) === place) weight += ofTerm;
    });
    return weight * Math.min(1, (others + 1) / (terms.length + 1) / NOVEL_SHARE);
  });
}
