import { namesAgent } from "../protocol/ids.ts";
import type { WindowMessage } from "../protocol/types.ts";
import { type Candidate, isFromHuman } from "./candidate.ts";
import { label } from "./quote.ts";

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;

/** The parts of a header line, each with its leading separator. */
export interface Header {
  sender: string;
  act: string;
  place: string;
  age: string;
  state: string;
}

export function ago(ms: number): string {
  if (ms >= 2 * DAY) return `${Math.floor(ms / DAY)} days ago`;
  if (ms >= 2 * HOUR) return `${Math.floor(ms / HOUR)} h ago`;
  return ms >= MINUTE ? `${Math.floor(ms / MINUTE)} min ago` : "just now";
}

/** Names as one briefing writes them: the smaller its budget, the shorter. */
export class Names {
  readonly #maxChars: number;
  readonly #labels = new Map<string, string>();

  constructor(budget: number) {
    this.#maxChars = Math.min(66, Math.max(26, Math.floor(budget / 20)));
  }

  of(raw: string): string {
    let name = this.#labels.get(raw);
    if (name === undefined) {
      name = label(raw, this.#maxChars);
      this.#labels.set(raw, name);
    }
    return name;
  }

  ofChannel({ channelName, channelId }: WindowMessage): string {
    return this.of(channelName || channelId);
  }

  /** Without repeats. */
  ofChannels(messages: WindowMessage[]): string[] {
    const names = new Set<string>();
    for (const message of messages) names.add(this.ofChannel(message));
    return [...names];
  }
}

export function headerOf({ message, age, owed }: Candidate, agentId: string, names: Names): Header {
  const { senderId, messageType, target, topic } = message;
  const role = senderId === agentId ? " (you)" : isFromHuman(message) ? " (human)" : "";
  const to = target ? ` to ${namesAgent(target, agentId) ? "you" : names.of(target)}` : "";
  // "general" is Qhorus's topic for a message that was given none.
  const about = topic && topic !== "general" ? ` #${names.of(topic)}` : "";
  return {
    sender: names.of(senderId) + role,
    act: ` ${names.of(messageType)}${to}`,
    place: ` in ${names.ofChannel(message)}${about}`,
    age: `, ${ago(age)}`,
    state: owed === "open" ? ", still open" : "",
  };
}

/** A run of plain STATUS messages leaves out what is unchanged from the header above. Any other header is whole. */
export function headerLine(header: Header, above: Header | undefined): string {
  const { sender, act, place, age, state } = header;
  if (act !== " STATUS" || above?.act !== act) return sender + act + place + age + state;
  return sender + (place === above.place ? "" : place) + (age === above.age ? "" : age);
}
