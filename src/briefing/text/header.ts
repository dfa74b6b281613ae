import { type Candidate, isFromHuman, isPinned, isUnread } from "../selection/candidate.ts";
import type { Names } from "./label.ts";

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;
const OWED = { open: ", still open", unsure: ", no answer seen" };

/** The parts of a header line, each with its leading separator. */
export interface Header {
  sender: string;
  act: string;
  place: string;
  age: string;
  marks: string;
}

/** What a header says that depends on the rest of the text. */
interface Setting {
  isNumbered?: boolean;
  /** The header is to say how to get the whole message. */
  offersRest?: boolean;
  /** Later messages of its sender on the channel are left out. */
  hasMore?: boolean;
}

export function ago(ms: number): string {
  if (ms >= 2 * DAY) return `${Math.floor(ms / DAY)} days ago`;
  if (ms >= 2 * HOUR) return `${Math.floor(ms / HOUR)} h ago`;
  return ms >= MINUTE ? `${Math.floor(ms / MINUTE)} min ago` : "just now";
}

export function headerOf(candidate: Candidate, setting: Setting, names: Names, now: number): Header {
  const { message, owed, times, successor } = candidate;
  const { senderId, messageType, target, topic, windowSeq, replaces } = message;
  const role = candidate.isOwn ? " (you)" : isFromHuman(candidate) ? " (human)" : "";
  const to = candidate.isToReader ? " to you" : target ? ` to ${names.of(target)}` : owed ? " to anyone" : "";
  // "general" is Qhorus's topic for a message that was given none. A bare number would read as a message's.
  const about = topic && topic !== "general" ? ` #${names.of(topic).replace(/^\d.*/, '"$&"')}` : "";
  let marks = setting.isNumbered || owed || isPinned(candidate) ? `, #${windowSeq}` : "";
  if (isPinned(candidate)) marks += isUnread(candidate) ? ", new, pinned" : ", pinned";
  if (replaces !== undefined) marks += `, replaces #${replaces}`;
  if (successor) marks += `, replaced by #${successor.message.windowSeq}`;
  else if (owed) marks += OWED[owed];
  if (times > 1) marks += `, sent ${times} times`;
  if (setting.hasMore) marks += ", has written more since";
  if (setting.offersRest) marks += `, whole text: channel_read {number: ${windowSeq}}`;
  return {
    sender: names.of(senderId) + role,
    act: ` ${names.of(messageType)}${to}`,
    place: ` in ${names.ofChannel(message)}${about}`,
    age: `, ${ago(now - candidate.message.receivedMs)}`,
    marks,
  };
}

/** A run of plain STATUS messages leaves out what is unchanged from the header above. Any other header is whole. */
export function headerLine({ sender, act, place, age, marks }: Header, above?: Header): string {
  if (act !== " STATUS" || above?.act !== act) return sender + act + place + age + marks;
  return sender + (place === above.place ? "" : place) + (age === above.age ? "" : age) + marks;
}
