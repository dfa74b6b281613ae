import type { WindowMessage } from "../../protocol/types.ts";
import type { View } from "../../protocol/view.ts";
import { Addressee, isFromPerson } from "../../requests/addressing.ts";
import type { Progress } from "../../requests/requests.ts";
import { type AnalysedMessage, analysed } from "../analysis.ts";

/** A message is "waiting" if it is unread, but an earlier turn left it out. */
export type Standing = "new" | "waiting" | "seen";

/** A message of the view, with what the steps of a briefing find out about it. */
export interface Candidate {
  readonly message: AnalysedMessage;
  /** Its place in the view. */
  readonly index: number;
  readonly isPinned: boolean;
  readonly isOwn: boolean;
  readonly isToReader: boolean;
  readonly standing: Standing;

  /** The later message that repeats or replaces it, and is shown in its place. */
  successor: Candidate | null;
  /** How often it was sent, with the repeats that it stands for. */
  times: number;

  /** It asks something of the reader: `open` for certain, `unsure` where a closing message may be out of sight. */
  owed: "open" | "unsure" | null;
  /** It is the reader's own open request. */
  progress: Progress | null;
  /** It shares the reserve of the open requests. */
  isPressing: boolean;
  /** It answers a request that the reader made. */
  answersReader: boolean;
  /** The question to this answer, or the answer to this question. */
  companion: Candidate | null;

  /** Set before it is put on the page: later messages that may have overtaken it. */
  mayBeOutdatedBy: readonly Candidate[];
}

/** Each list is oldest first. */
export interface Candidates {
  readonly all: Candidate[];
  readonly unread: Candidate[];
}

export function candidatesOf(
  view: View,
  agentId: string,
  standingOf: (message: WindowMessage) => Standing,
): Candidates {
  const reader = new Addressee(agentId, view.channels);
  const channelIds = new Set(view.channels.map(({ channelId }) => channelId));
  const all = view.messages
    .filter(({ channelId }) => channelIds.has(channelId))
    .map(
      (message, index): Candidate => ({
        message: analysed(message),
        index,
        isPinned: message.pinnedUntil !== undefined,
        isOwn: reader.wrote(message),
        isToReader: reader.isNamedBy(message),
        standing: standingOf(message),
        successor: null,
        times: 1,
        owed: null,
        progress: null,
        isPressing: false,
        answersReader: false,
        companion: null,
        mayBeOutdatedBy: [],
      }),
    );
  return { all, unread: all.filter(isUnread) };
}

export const byIndex = (a: Candidate, b: Candidate) => a.index - b.index;
export const isUnread = ({ standing }: Candidate) => standing !== "seen";
export const isPinned = (each: Candidate) => each.isPinned;
export const isFromHuman = ({ message }: Candidate) => isFromPerson(message);
export const isNews = ({ standing, isOwn, isPinned }: Candidate) => standing === "new" && !isOwn && !isPinned;
