import { Matches } from "../matching/bm25.ts";
import type { Query } from "../matching/query.ts";
import type { Term } from "../matching/terms.ts";
import { type Candidate, isShort } from "./candidate.ts";
import { focusOn } from "./recall.ts";

/** A word is uncommon if at most this many of the sender's messages hold it, or this share of them. */
const UNCOMMON = { holders: 4, share: 0.05 };
const LATER_WORDS = 3;

interface LaterWords {
  /** The last with the statement's `correlationId`, and the one that shares most of its uncommon words. */
  certain: Candidate[];
  /** Short ones that share less, the last of a series of like messages, and the very next, such as "Scratch that". */
  likely: Candidate[];
}

/** What a statement's sender has written on the same matter since. */
export function laterWordsOn(statement: Candidate, query: Query): LaterWords {
  const { index, focus, message } = statement;
  const { sent } = statement.voice.sender;
  if (sent.at(-1) === statement) return { certain: [], likely: [] };

  const texts: Term[][] = [];
  for (const each of sent) texts.push(query.terms[each.index] as Term[]);
  const matches = new Matches((focus === null ? query.terms[index] : message.passageTerms[focus]) ?? [], texts);
  const maxHolders = Math.max(UNCOMMON.holders, Math.floor(sent.length * UNCOMMON.share));
  const own = sent.indexOf(statement);
  const best = matches
    .scored(maxHolders)
    .filter((each) => each.index > own)
    .sort((a, b) => b.score - a.score || b.index - a.index);
  const sharing: Candidate[] = [];
  for (const each of best.slice(0, LATER_WORDS)) sharing.push(sent[each.index] as Candidate);
  const certain = sharing.splice(0, 1);
  const lastOfThread =
    message.correlationId && sent.findLast((each) => each.message.correlationId === message.correlationId);
  if (lastOfThread && lastOfThread !== statement) certain.unshift(lastOfThread);
  for (const each of certain) focusOn(each, query, (term) => matches.weightOf(term, maxHolders));

  const likely = [sent.at(matches.lastHolder), ...sharing, statement.next].filter(
    (each): each is Candidate => !!each && each.index > index && isShort(each),
  );
  return { certain, likely };
}
