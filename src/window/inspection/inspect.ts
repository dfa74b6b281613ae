import type { Inspection, WindowMessage } from "../../protocol/types.ts";
import type { View } from "../../protocol/view.ts";
import { digest } from "../../turn/digest.ts";
import { sessionKeyOf } from "../../turn/session.ts";
import type { TenantWindow } from "../tenant-window.ts";
import { findProblems } from "./channel-problems.ts";
import { type ChosenText, chooseText, type Question } from "./chosen-text.ts";
import { lossesOf, withoutChannels } from "./losses.ts";
import { MessageSearch } from "./message-search.ts";
import { countShowings, markMissed, quotedBy, quotesIn, readHistory, summaryOf } from "./past-turns.ts";
import { nearIds } from "./spelling.ts";
import { peekAt, surveyChannels } from "./survey.ts";
import {
  asItWas,
  closedRows,
  describeChannels,
  firstRows,
  isLeftOut,
  isQuoted,
  type Row,
  visibleRows,
} from "./timeline.ts";
import type { TurnRecord } from "./turn-notes.ts";

/** One text for an agent, past or previewed, and what became of each message. It changes nothing. */
export async function inspect(window: TenantWindow, question: Question): Promise<Inspection> {
  const { agentId, session, isAdmin } = question;
  const sessionKey = session && sessionKeyOf(agentId, session);
  const view = await window.view(agentId, { sessionKey, withMembers: session !== undefined });
  const isAssociated = view.channels.length > 0;
  const channels = await window.channelsOf(agentId);
  const channelIds = view.channels.map(({ channelId }) => channelId);
  const targeted = isAdmin ? await window.peek(channelIds, { onlyTargeted: true }) : [];
  const history = isAdmin ? await readHistory(window.turns, agentId) : [];

  const search = new MessageSearch(question.search);
  const { sought } = search;
  const turns = history.filter((turn) => sought === null || quotedBy(turn).includes(sought));
  const chosen = chooseText(question, view, turns, history);
  const hidden = closedRows(agentId, view, targeted);
  const rows = [...visibleRows(view, chosen.markOf), ...asChosen(hidden, chosen)];
  const elsewhere = isAdmin ? await searchElsewhere(window, agentId, view, search, chosen) : [];
  const found = [...(await search.filter(rows)), ...elsewhere];
  const matches = question.onlyLeftOut ? found.filter(isLeftOut) : found;
  const isHeld = found.some(({ message }) => message.windowSeq === sought);
  const losses = lossesOf(view, channels).filter(({ upTo }) => sought === null || (upTo >= sought && !isHeld));
  const showingsOf = countShowings(history);

  const inspection: Inspection = {
    epoch: view.epoch,
    currentWindowSeq: isAssociated ? view.currentWindowSeq : 0,
    agentHasAssociation: isAssociated,
    ...chosen.told,
    messages: firstRows(matches, sought)
      .map(markMissed(chosen.earlier))
      .map((row) => ({ ...row, ...showingsOf(row.message), recalledFor: chosen.reasons?.[row.message.windowSeq] })),
    total: rows.length,
    matches: matches.length,
    filteredOut: found.length - matches.length,
    sought,
    goneQuotes: chosen.past && goneQuotes(chosen.past, search, found),
    losses: isAdmin ? losses : withoutChannels(losses),
    channels: describeChannels(view, hidden, isAdmin),
  };
  if (!isAdmin) return inspection;
  const others = isAssociated ? [] : await window.agents();
  const admin = {
    sessions: (await window.turns.sessions(agentId)).map(({ name }) => name),
    turns: window.turns.keepsHistory ? turns.map(summaryOf) : null,
    problems: await findProblems(window, { channels, messages: [targeted] }),
    nearAgents: nearIds(
      agentId,
      others.map((other) => [other.agentId, other.agentId]),
    ),
  };
  return { ...inspection, admin };
}

function asChosen(closed: Row[], { past, markOf }: ChosenText): Row[] {
  return past ? closed.map((row) => asItWas(row, markOf)) : closed;
}

/** The matches on channels that the agent does not read. Without a search, what a past turn could still see there. */
async function searchElsewhere(
  window: TenantWindow,
  agentId: string,
  view: View,
  search: MessageSearch,
  chosen: ChosenText,
): Promise<Row[]> {
  const own = new Set(view.channels.map(({ channelId }) => channelId));
  const lost = new Set(Object.keys(chosen.past?.access ?? {}));
  for (const channelId of own) lost.delete(digest(channelId));
  if (search.isEmpty && lost.size === 0) return [];
  const isWanted = (channelId: string) => (search.isEmpty ? lost.has(digest(channelId)) : !own.has(channelId));
  const others = (await surveyChannels(window)).filter(({ channelId }) => isWanted(channelId));
  const rowsOf = (messages: WindowMessage[]) =>
    asChosen(closedRows(agentId, view, messages), chosen).filter((row) => row.isClosedNow || !search.isEmpty);
  const rows: Row[] = [];
  for await (const messages of peekAt(window, others)) {
    rows.push(...firstRows(await search.filter(rowsOf(messages)), search.sought));
  }
  return rows;
}

/** A turn's text outlives the messages that it quotes. */
function goneQuotes(turn: TurnRecord, search: MessageSearch, found: Row[]): string[] | undefined {
  if (search.isEmpty) return undefined;
  const held = found.filter(isQuoted).length;
  if (search.sought !== null) return held === 0 && quotedBy(turn).includes(search.sought) ? [] : undefined;
  const quotes = quotesIn(turn.text).filter(search.matches);
  return quotes.length > held ? quotes : undefined;
}
