import { firstReadingOf, meaningOfPassage } from "../matching/closeness.ts";
import { Query } from "../matching/query.ts";
import type { Asked } from "../matching/relevance.ts";
import { type Candidate, isUnread } from "./candidate.ts";

/** What a turn is about. After a prompt such as "Go on", the agent acts on the request that has just come. */
export function subjectAmong(all: Candidate[], asked: Asked): Asked {
  const request = all.findLast((each) => each.owed && isUnread(each))?.message;
  if (!request || new Query(asked.prompt ?? "", []).subjectWords > 0) return asked;
  const { meaning, vectors } = asked;
  const reading = meaning && firstReadingOf(vectors?.get(request.windowSeq), meaning);
  return { prompt: request.text, meaning: reading && meaningOfPassage(reading, meaning), vectors };
}
