import { LIMITS } from "../protocol/limits.ts";
import type { Meaning } from "../protocol/meaning.ts";
import type { View } from "../protocol/view.ts";
import { isFromPerson } from "../requests/addressing.ts";
import { dutiesOf } from "../requests/duties.ts";
import { Relevance } from "./matching/relevance.ts";
import { namedSenders } from "./matching/senders.ts";
import { type Candidate, candidatesOf } from "./selection/candidate.ts";
import { excerptOf } from "./selection/excerpt.ts";
import { markProgress, markRequests } from "./selection/obligations.ts";
import { bestMatches, LEADING, recollectionOf, withLaterWords } from "./selection/recall.ts";
import { markReplaced } from "./selection/successors.ts";
import { sliceWhole } from "./text/clean.ts";
import { CLOSING, OPENING } from "./text/frame.ts";
import { headerLine, headerOf } from "./text/header.ts";
import { Names } from "./text/label.ts";
import { legendOf } from "./text/notices.ts";
import { CUT, quotableChars, quote } from "./text/quote.ts";

export interface SearchOptions {
  /** The reader's canonical id. */
  agentId: string;
  /** Milliseconds since 1970. */
  now: number;
  query?: string | null;
  /** Of the query. */
  meaning?: Meaning;
  before?: number | null;
  windowSeq?: number | null;
  offset?: number | null;
  senderId?: string | null;
  maxChars?: number;
}

export interface Found {
  text: string;
  /** In the order of the text. */
  shown: number[];
}

/** Set aside for the line that says how to go on. */
const NOTICE_CHARS = 110;
/** In a list, a message takes up to a third of the room, or this much if that is more. */
const EXCERPT_CHARS = 600;
/** How many of the matches that do not fit are named. */
const NAMED_MATCHES = 4;

/** Answers `channel_read`: one message, the best matches, or the newest. */
export function search(view: View, options: SearchOptions): Found {
  const legend = legendOf(view.messages.some((each) => each.pinnedUntil !== undefined && isFromPerson(each)));
  const { notice, blocks = [] } = answer(view, options, [OPENING, legend, CLOSING].join("\n").length);
  const lines = [OPENING, legend, notice || [], blocks.map(({ text }) => text), CLOSING].flat();
  return { text: lines.join("\n"), shown: blocks.map(({ windowSeq }) => windowSeq) };
}

function answer(view: View, options: SearchOptions, frameChars: number): Answer {
  const { agentId, now, windowSeq, before, senderId, maxChars = LIMITS.briefingChars.default } = options;
  if (view.channels.length === 0) return { notice: "[none] You have no channels to read here." };

  const candidates = candidatesOf(view, agentId, () => "seen");
  const { all } = candidates;
  const duties = dutiesOf(view, agentId);
  markReplaced(candidates);
  markRequests(all, duties);
  markProgress(all, duties, now);
  const names = new Names(maxChars);
  const room: Room = {
    chars: maxChars - frameChars - NOTICE_CHARS,
    header: (each, offersRest) => headerLine(headerOf(each, { isNumbered: true, offersRest }, names, now)),
  };
  const hasLoss = view.channels.some(({ lastEvicted, lastExpired }) => Math.max(lastEvicted, lastExpired) > 0);
  const none = (what: string) => ({
    notice: `[none] ${what}${hasLoss ? " Some older messages are no longer held." : ""}`,
  });

  if (windowSeq != null) {
    const wanted = all.find(({ message }) => message.windowSeq === windowSeq);
    return wanted ? readOne(wanted, options.offset ?? 0, room) : none(`Your channels hold no message #${windowSeq}.`);
  }

  const messages = all.map(({ message }) => message);
  const relevance = new Relevance(messages, { prompt: options.query, meaning: options.meaning, vectors: view.vectors });
  const scope = all.filter(
    ({ message }) =>
      message.windowSeq < (before ?? Number.POSITIVE_INFINITY) && message.senderId === (senderId ?? message.senderId),
  );
  if (scope.length === 0) return none(`Your channels hold no ${all.length > 0 ? "such " : ""}messages.`);
  if (relevance.query.wanted.length === 0) {
    const blocks = listOf(scope.toReversed(), relevance, room).reverse();
    const older = scope.length - blocks.length;
    const next = blocks[0]?.windowSeq ?? scope.at(-1)?.message.windowSeq;
    return { notice: older > 0 && `[omitted] ${older} older: repeat this channel_read with {before: ${next}}`, blocks };
  }

  const matches = matchesIn(scope, all, relevance);
  if (matches.length === 0) return none("No message matches. Try other words, or no query for the newest.");
  const blocks = listOf(matches, relevance, room);
  const rest = matches.slice(blocks.length).map(({ message }) => message.windowSeq);
  const next = rest
    .slice(0, NAMED_MATCHES)
    .map((each) => `#${each}`)
    .join(" ");
  const notice =
    rest.length > 0 && `[omitted] ${rest.length} more, best first ${next}: channel_read {number: ${rest[0]}}`;
  return { notice, blocks };
}

interface Room {
  chars: number;
  header(candidate: Candidate, offersRest: boolean): string;
}

interface Block {
  windowSeq: number;
  text: string;
}

interface Answer {
  notice: string | false;
  blocks?: Block[];
}

function readOne(candidate: Candidate, offset: number, room: Room): Answer {
  const { windowSeq, truncated, text } = candidate.message;
  if (offset > 0 && offset >= text.length)
    return { notice: `[none] #${windowSeq} has only ${text.length} characters.` };

  const header = room.header(candidate, false);
  const rest = sliceWhole(text, offset);
  const part = sliceWhole(rest, 0, quotableChars(rest, room.chars - header.length - 2));
  const left = rest.length - part.length;
  const body = quote(offset > 0 ? `${CUT} ${part}` : part, left > 0 || truncated);
  const goOn = `[omitted] ${left} more characters: channel_read {number: ${windowSeq}, offset: ${text.length - left}}`;
  return { notice: left > 0 && goOn, blocks: [{ windowSeq, text: `${header}\n${body}` }] };
}

/** Best first, and last what a named sender wrote. What replaces a match goes before it, and its later word after it. */
function matchesIn(scope: Candidate[], all: Candidate[], relevance: Relevance): Candidate[] {
  for (const { index, successor } of all) if (successor) relevance.passOn(index, successor.index);
  const matches = bestMatches(scope, relevance, (match) => match.words > 0 || match.isStrong);
  const leading = matches.slice(0, LEADING).map((each) => recollectionOf(each, relevance));
  const named = namedSenders(relevance.query.words, new Set(scope.map(({ message }) => message.senderId)));
  const ofNamed = scope.filter(({ message }) => named.has(message.senderId)).reverse();
  const inScope = new Set(scope);
  const found = new Set([...withLaterWords(leading, [], all, relevance).keys(), ...matches, ...ofNamed]);
  return [...found].filter((each) => inScope.has(each));
}

/** As many from the start as fit, so that what follows can be asked for without a gap. */
function listOf(candidates: Candidate[], relevance: Relevance, room: Room): Block[] {
  const blocks: Block[] = [];
  const share = Math.max(EXCERPT_CHARS, room.chars / Math.min(3, candidates.length));
  let left = room.chars;
  for (const candidate of candidates) {
    const { message } = candidate;
    const chars = Math.floor(Math.min(left - 1, share));
    let text = `${room.header(candidate, false)}\n${message.quoted}`;
    if (text.length > chars) {
      if (blocks.length > 0 && chars < EXCERPT_CHARS) break;
      const header = room.header(candidate, true);
      const wishes = {
        relevance: relevance.ofPassages(candidate.index),
        focus: recollectionOf(candidate, relevance).focus,
      };
      const excerpt = excerptOf(message, chars - header.length - 1, wishes);
      text = `${header}\n${excerpt?.text ?? quote(CUT)}`;
      if (text.length > chars) break;
    }
    blocks.push({ windowSeq: message.windowSeq, text });
    left -= text.length + 1;
  }
  return blocks;
}
