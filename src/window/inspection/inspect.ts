import type { BriefingResult } from "../../briefing/brief.ts";
import type { Inspection, InspectionRequest } from "../../protocol/types.ts";
import type { View } from "../../protocol/view.ts";
import { briefFromCursor } from "../../turn/from-cursor.ts";
import { sessionKeyOf } from "../../turn/session.ts";
import { takeTurn } from "../../turn/turn.ts";
import type { TurnRecord } from "../state/sessions.ts";
import type { TenantWindow } from "../tenant-window.ts";
import type { WindowView } from "../view.ts";
import { findProblems } from "./channel-problems.ts";
import { lossesOf, withoutChannels } from "./losses.ts";
import { pastMarks, previewMarks } from "./marks.ts";
import { MessageSearch } from "./message-search.ts";
import { countShowings, quotedBy, readHistory, summaryOf } from "./past-turns.ts";
import { nearAgents } from "./spelling.ts";
import { peekAt, surveyChannels } from "./survey.ts";
import { closedRows, describeChannels, firstRows, isLeftOut, type Row, visibleRows } from "./timeline.ts";

export interface Question extends InspectionRequest {
  agentId: string;
  /** Only an admin learns of turns, tags, and messages that the agent may not see. */
  isAdmin: boolean;
}

/** One text for an agent, past or previewed, and what became of each message. It changes nothing. */
export async function inspect(window: TenantWindow, question: Question): Promise<Inspection> {
  const { agentId, session, isAdmin } = question;
  const view = await window.view(agentId, { sessionKey: session && sessionKeyOf(agentId, session) });
  const isAssociated = view.channels.length > 0;
  const channels = await window.channelsOf(agentId);
  const channelIds = view.channels.map(({ channelId }) => channelId);
  const targeted = isAdmin ? await window.peek(channelIds, { onlyTargeted: true }) : [];
  const history = isAdmin ? await readHistory(window.turns, agentId) : [];

  const search = new MessageSearch(question.search);
  const { sought } = search;
  const turns = history.filter((turn) => sought === null || quotedBy(turn).includes(sought));
  const { markOf, ...told } = textFor(question, view, turns, history);
  const rows = [...visibleRows(view, markOf), ...closedRows(agentId, view, targeted)];
  const elsewhere = isAdmin && !search.isEmpty ? await searchElsewhere(window, agentId, view, search) : [];
  const found = [...rows.filter(({ message }) => search.matches(message)), ...elsewhere];
  const matches = question.onlyLeftOut ? found.filter(isLeftOut) : found;
  const isHeld = found.some(({ message }) => message.windowSeq === sought);
  const losses = lossesOf(view, channels).filter(({ upTo }) => sought === null || (upTo >= sought && !isHeld));
  const showingsOf = countShowings(history);

  const inspection: Inspection = {
    epoch: view.epoch,
    currentWindowSeq: isAssociated ? view.currentWindowSeq : 0,
    agentHasAssociation: isAssociated,
    ...told,
    messages: firstRows(matches, sought).map((row) => ({ ...row, ...showingsOf(row.message) })),
    total: rows.length,
    matches: matches.length,
    filteredOut: found.length - matches.length,
    sought,
    losses: isAdmin ? losses : withoutChannels(losses),
    channels: describeChannels(view, rows, isAdmin),
  };
  if (!isAdmin) return inspection;
  const admin = {
    sessions: (await window.turns.sessions(agentId)).map(({ name }) => name),
    turns: window.turns.keepsHistory ? turns.map(summaryOf) : null,
    problems: await findProblems(window, { channels, messages: [targeted] }),
    nearAgents: isAssociated ? [] : await nearAgents(window, agentId),
  };
  return { ...inspection, admin };
}

function textFor(question: Question, view: WindowView, listed: TurnRecord[], history: TurnRecord[]) {
  const { turnId } = question;
  const past =
    turnId === undefined ? undefined : (listed.find((turn) => turn.turnId === turnId) ?? listed[0] ?? history[0]);
  if (past) {
    const turn = summaryOf(past);
    return { turn, text: past.text, shown: turn.shown, omitted: turn.omitted, markOf: pastMarks(past) };
  }
  const briefing = preview(question, view);
  const { text, shown, omitted } = briefing;
  return { turn: null, text, shown: shown.length, omitted: omitted.length, markOf: previewMarks(briefing) };
}

function preview(
  { agentId, session, since, epoch, prompt, maxChars, recap }: Question,
  view: WindowView,
): BriefingResult {
  const now = Date.now();
  const fromCursor = () => briefFromCursor(agentId, { since, epoch, prompt, maxChars, recap }, view, now);
  if (session === undefined) return fromCursor();
  const request = { session, prompt, maxChars, recap };
  const { startedAt, stored } = view;
  // The session that the turn leads to is dropped. An unassociated agent gets no turn, and the same empty text from a cursor.
  return (
    takeTurn({ agentId, request, view, lineage: view, startedAt, stored: stored?.session, now, nonce: "0" }).briefing ??
    fromCursor()
  );
}

/** The matches on channels that the agent does not read. */
async function searchElsewhere(
  window: TenantWindow,
  agentId: string,
  view: View,
  search: MessageSearch,
): Promise<Row[]> {
  const own = new Set(view.channels.map(({ channelId }) => channelId));
  const others = (await surveyChannels(window)).filter(({ channelId }) => !own.has(channelId));
  const rows: Row[] = [];
  for await (const messages of peekAt(window, others)) {
    rows.push(...firstRows(closedRows(agentId, view, messages.filter(search.matches)), search.sought));
  }
  return rows;
}
