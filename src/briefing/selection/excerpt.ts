import type { AnalysedMessage } from "../analysis.ts";
import { lentByNeighbours } from "../matching/spread.ts";
import { sliceWhole } from "../text/clean.ts";
import type { Body } from "../text/page.ts";
import { CUT, joinPassages, quotableChars, quote, quotedLength } from "../text/quote.ts";

/** A passage is full of names, paths and numbers if it has one in so many characters. */
const CHARS_PER_SPECIFIC = 40;
/** A shorter beginning says nothing. */
const LEAST_CHARS = 30;

interface Wishes {
  /** Of each passage, to the prompt. */
  relevance: readonly number[];
  /** The passage that must be there. */
  focus?: number;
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

function worthOf(message: AnalysedMessage, { relevance, focus, told }: Wishes): number[] {
  const { passages } = message;
  const counted = new Set<string>();
  const own = message.specifics.map((specifics, place) => {
    const before = counted.size;
    for (const specific of specifics) if (!told?.has(specific)) counted.add(specific);
    const density = ((counted.size - before) * CHARS_PER_SPECIFIC) / (passages[place]?.length ?? 1);
    // A reader cannot guess specifics, and the first passage tends to say what the message is about.
    return (relevance[place] ?? 0) + Math.min(1, density) + Number(place === 0) / 2;
  });
  // So that an excerpt is a few runs, and not scattered lines.
  const lent = lentByNeighbours(own);
  return own.map((worth, place) => (place === focus ? Number.MAX_VALUE : worth + (lent[place] ?? 0) / 2));
}
