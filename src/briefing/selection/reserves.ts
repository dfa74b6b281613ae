// The earlier messages that get room ahead of the news.
import { type Candidate, isNews, isUnread } from "./candidate.ts";
import type { Recollection } from "./recall.ts";

/** About what a header takes. */
const HEADER_CHARS = 30;

/** Recalled news needs no reserve, as its score brings it in. The reader's own words must not be why news is cut. */
export function reservedAmong(recalled: Recollection[], recap: boolean): Candidate[] {
  const earlier = recalled.filter(
    ({ candidate, reason }) => reason === "follows" || !(isNews(candidate) || candidate.isOwn),
  );
  // A passage of a long message is often near by chance, so only the best, and those that read like a rule, go first.
  const goesFirst = ({ candidate: { message }, focus = -1 }: Recollection, place: number) =>
    place === 0 || message.isShort || message.cues[focus];
  return (recap ? earlier.filter(goesFirst) : earlier).map(({ candidate }) => candidate);
}

/** In a flood of short news, the short earlier messages that score above the first of it for which `chars` has no room. */
export function outrankingTheNews(ranked: Candidate[], chars: number): Candidate[] {
  const short = ranked.filter((each) => each.message.isShort && !each.isPinned);
  let left = chars;
  const cut = short.findIndex((each) => {
    if (isNews(each)) left -= each.message.text.length + HEADER_CHARS;
    return left < 0;
  });
  return short.slice(0, Math.max(0, cut)).filter((each) => !isUnread(each));
}
