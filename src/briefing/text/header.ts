import type { WindowMessage } from "../../protocol/types.ts";
import type { Progress } from "../../requests/requests.ts";
import { type Candidate, isFromHuman, isPinned, isUnread } from "../selection/candidate.ts";
import { clean, sliceWhole } from "./clean.ts";
import { inert, type Names } from "./label.ts";

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
export const DAY_MS = 24 * HOUR;
const FIRST_WORDS_CHARS = 50;
const OWED = { open: ", still open", unsure: ", no answer seen" };

/** The parts of a header line. `act` and `marks` have their leading separators. */
export interface Header {
  sender: string;
  act: string;
  place: string;
  age: string;
  marks: string;
  /** It is of a STATUS without a target. */
  isPlain: boolean;
}

/** What a header says that depends on the rest of the text. */
interface Setting {
  isNumbered?: boolean;
  /** The header is to say how to get the whole message. */
  offersRest?: boolean;
  /** Later messages of its sender on the channel are left out. */
  hasMore?: boolean;
  /** What is sent to the agent is not for this reader. */
  subagent?: boolean;
  /** The version that it replaces, where the reader still holds that, maybe without its number. */
  withdraws?: WindowMessage;
}

export function ago(ms: number): string {
  if (ms >= 2 * DAY_MS) return `${Math.floor(ms / DAY_MS)} days ago`;
  if (ms >= 2 * HOUR) return `${Math.floor(ms / HOUR)} h ago`;
  return ms >= MINUTE ? `${Math.floor(ms / MINUTE)} min ago` : "just now";
}

export function headerOf(candidate: Candidate, setting: Setting, names: Names, now: number): Header {
  const { message, owed, progress, times, successor } = candidate;
  const { senderId, messageType, target, topic, windowSeq, replaces } = message;
  const role = candidate.isOwn ? " (you)" : isFromHuman(candidate) ? " (human)" : "";
  const isToReader = candidate.isToReader && !setting.subagent;
  const to = isToReader ? " to you" : target ? ` to ${names.of(target)}` : owed || progress ? " to anyone" : "";
  // "general" is Qhorus's topic for a message that was given none. A bare number would read as a message's.
  const about = topic && topic !== "general" ? ` #${names.of(topic).replace(/^\d.*/, '"$&"')}` : "";
  let marks = setting.isNumbered || owed || progress || isPinned(candidate) ? `, #${windowSeq}` : "";
  if (isPinned(candidate)) marks += isUnread(candidate) ? ", new, pinned" : ", pinned";
  if (setting.withdraws) marks += `, replaces #${setting.withdraws.windowSeq} ${firstWordsOf(setting.withdraws)}`;
  else if (replaces !== undefined) marks += `, replaces #${replaces}`;
  if (successor) marks += `, replaced by #${successor.message.windowSeq}`;
  else if (owed) marks += OWED[owed];
  else if (progress) marks += progressMark(progress);
  if (times > 1) marks += `, sent ${times} times`;
  if (setting.hasMore) marks += ", has written more since";
  if (setting.offersRest) marks += `, whole text: channel_read {number: ${windowSeq}}`;
  const type = names.of(messageType);
  return {
    sender: names.of(senderId) + role,
    act: ` ${type}${to}`,
    place: names.ofChannel(message) + about,
    age: ago(now - message.receivedMs),
    marks,
    isPlain: type === "STATUS" && to === "",
  };
}

function progressMark({ isSeen, isOverdue }: Progress): string {
  const state = isSeen === undefined ? "no answer yet" : isSeen ? "seen, no answer yet" : "not yet seen";
  return `, ${state}${isOverdue ? ", overdue" : ""}`;
}

function firstWordsOf({ content }: WindowMessage): string {
  const text = clean(content).replace(/\s+/g, " ").trim();
  return inert(text.length > FIRST_WORDS_CHARS ? `${sliceWhole(text, 0, FIRST_WORDS_CHARS)}…` : text);
}

/** A run of plain messages leaves out what is unchanged from the header above. Any other header is whole. */
export function headerLine(header: Header, above?: Header): string {
  const { sender, act, place, age, marks } = header;
  const given = header.isPlain && above?.isPlain ? above : undefined;
  return (
    sender +
    (given ? "" : act) +
    (place === given?.place ? "" : ` in ${place}`) +
    (age === given?.age ? "" : `, ${age}`) +
    marks
  );
}
