import type { WindowMessage } from "../protocol/types.ts";

/** A message of the window, with what the steps of a briefing find out about it. */
export interface Candidate {
  readonly message: WindowMessage;
  readonly isNew: boolean;
  /** Milliseconds since its receipt. */
  readonly age: number;

  /** It asks something of the reader: `open` for certain, `unsure` where a closing message may be out of sight. */
  owed: "open" | "unsure" | null;
  /** It answers a request that the reader made. */
  answersReader: boolean;
  /** The question to this answer, or the answer to this question. */
  companion: Candidate | null;
  /** A later message repeats or supersedes it. */
  isRedundant: boolean;

  /** From 0 to 1: how well it and the messages around it match the prompt. */
  relevance: number;
  /** Its own words match well enough to call it relevant. */
  isMatch: boolean;
  /** The prompt names its sender. */
  isNamed: boolean;
  /** Finds where in the content the best match lies, which only an excerpt needs. */
  focus: (() => number) | null;

  score: number;
}

export function candidateOf(message: WindowMessage, isNew: boolean, now: number): Candidate {
  return {
    message,
    isNew,
    age: now - Date.parse(message.receivedAt),
    owed: null,
    answersReader: false,
    companion: null,
    isRedundant: false,
    relevance: 0,
    isMatch: false,
    isNamed: false,
    focus: null,
    score: 0,
  };
}

export function isFromHuman({ actorType }: WindowMessage): boolean {
  return actorType?.toUpperCase() === "HUMAN";
}

/** The candidates that share each key, in their order. Those without a key are left out. */
export function groupBy(candidates: Candidate[], keyOf: (each: Candidate) => string | number | null): Candidate[][] {
  const groups = new Map<string | number, Candidate[]>();
  for (const candidate of candidates) {
    const key = keyOf(candidate);
    if (key === null) continue;
    const group = groups.get(key);
    if (group) group.push(candidate);
    else groups.set(key, [candidate]);
  }
  return [...groups.values()];
}

/** Whether `a` was sent after `b`. Arrival order decides only where the sender's times do not. */
export function isSentAfter({ message: a }: Candidate, { message: b }: Candidate): boolean {
  const lead = a.occurredAt && b.occurredAt ? Date.parse(a.occurredAt) - Date.parse(b.occurredAt) : 0;
  return (lead || a.windowSeq - b.windowSeq) > 0;
}
