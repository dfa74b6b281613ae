import type { Meaning, Vectors } from "../../protocol/meaning.ts";
import type { WindowMessage } from "../../protocol/types.ts";
import { Query } from "../matching/query.ts";
import type { Names } from "../text/label.ts";
import type { Page } from "../text/page.ts";
import { type Candidate, type Candidates, isUnread } from "./candidate.ts";
import { markMatches, markNamed, rank } from "./rank.ts";
import { keep, type Recalled, recall } from "./recall.ts";
import { select } from "./select.ts";
import { wantedWith } from "./wanted.ts";
import { Writer } from "./writer.ts";

export type { Recalled };

export type RecallReason = "words" | "meaning" | "lasts" | "follows" | "kept";

export interface Wishes {
  prompt?: string | null;
  /** Of the prompt. */
  meaning?: Meaning;
  vectors?: ReadonlyMap<number, Vectors>;
  /** Milliseconds since 1970. */
  now: number;
  recap: boolean;
  /** What the session's last turn recalled. */
  recalled?: Recalled;
  /** Without `recap`, an earlier message is recalled only if this is false of it. */
  wasShown(message: WindowMessage): boolean;
  names: Names;
  /** For the messages and the `[omitted]` line together. */
  chars: number;
  /** What that line needs. */
  omittedChars: number;
}

export interface Choice {
  /** To pass to the session's next turn. */
  recalled: Recalled;
  /** Of the messages on the page, those that are there for the prompt's sake, by number. */
  reasons: Record<number, RecallReason>;
}

/** Fills the page. */
export function choose(page: Page, candidates: Candidates, wishes: Wishes): Choice {
  const { all, acts } = candidates;
  const query = new Query(wishes.prompt ?? "", all);
  const matched = markMatches(all, query);
  markNamed(candidates, query);
  const isOffered = (each: Candidate) => !each.successor && (wishes.recap || isUnread(each));
  const ranked = rank(candidates, isOffered);
  const recalled = recall(matched.filter(isOffered), all, wishes.recalled ?? [], query);
  const wanted = wantedWith(recalled, acts, query).filter(isOffered);
  select(new Writer(page, query, wishes.names), ranked, wanted, wishes);
  const reasons = recalled.filter((each) => page.has(each)).map(({ message }) => [message.windowSeq, "words"]);
  return { recalled: keep(recalled), reasons: Object.fromEntries(reasons) };
}
