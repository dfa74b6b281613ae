import type { Query } from "../matching/query.ts";
import { type Candidate, isPinned } from "./candidate.ts";
import { laterWordsOn } from "./later-words.ts";

/** Of the pins and open requests, so many of the newest bring their senders' later words. */
const STANDING_STATEMENTS = 4;

/** What was recalled, with all that must not be missing beside it or beside a pin or an open request. Best first. */
export function wantedWith(recalled: Candidate[], acts: Candidate[], query: Query): Candidate[] {
  const standing = acts
    .filter((each) => (each.owed || each.isPressing || isPinned(each)) && !each.successor)
    .slice(-STANDING_STATEMENTS);
  const wanted: Candidate[] = [];
  const likely: Candidate[] = [];
  for (const statement of recalled) {
    const later = laterWordsOn(statement, query);
    wanted.push(statement, ...later.certain);
    if (statement.companion) wanted.push(statement.companion);
    likely.push(...later.likely);
  }
  for (const statement of standing.reverse()) {
    const later = laterWordsOn(statement, query);
    wanted.push(...later.certain);
    if (later.certain.length > 0) likely.push(...later.likely);
  }
  return [...new Set(wanted.concat(likely).map((each) => each.successor ?? each))];
}
