import { LIMITS } from "../../protocol/limits.ts";
import type { Inspection, WindowMessage } from "../../protocol/types.ts";
import type { View } from "../../protocol/view.ts";
import { digest } from "../../turn/digest.ts";
import { sessionKeyOf } from "../../turn/session.ts";
import { channelsOf } from "../lists.ts";
import type { Rounds } from "../rounds.ts";
import { sessionNamesOf } from "../sessions.ts";
import type { TurnRecord } from "../turn-notes.ts";
import { viewOf } from "../view.ts";
import { checkChannels } from "./channel-problems.ts";
import { type ChosenText, chooseText, type Question } from "./chosen-text.ts";
import { lossesOf, withoutChannels } from "./losses.ts";
import { MessageSearch } from "./message-search.ts";
import { countShowings, markMissed, quotedBy, quotesIn, summaryOf, wholeHistory } from "./past-turns.ts";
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

/** One text for an agent, past or previewed, and what became of each message. It changes nothing. */
export async function inspect(rounds: Rounds, question: Question): Promise<Inspection> {
  const { agentId, session, isAdmin } = question;
  const sessionKey = session && sessionKeyOf(agentId, session);
  const { view, channels, targeted } = await rounds.read((state) => {
    const channels = channelsOf(state, agentId);
    const targeted = isAdmin ? peekAt(state, channels, ({ target }) => target !== undefined) : [];
    return { view: viewOf(state, agentId, { sessionKey, withMembers: session !== undefined }), channels, targeted };
  });
  const isAssociated = view.channels.length > 0;
  const history = isAdmin ? await wholeHistory(rounds, agentId) : [];

  const search = new MessageSearch(question.search);
  const { sought } = search;
  const turns = history.filter((turn) => sought === null || quotedBy(turn).includes(sought));
  const chosen = chooseText(question, view, turns, history);
  const hidden = closedRows(agentId, view, targeted);
  const rows = [...visibleRows(view, chosen.markOf), ...asChosen(hidden, chosen)];
  const elsewhere = isAdmin ? await searchElsewhere(rounds, agentId, view, search, chosen) : [];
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
  const { reports: problems } = await checkChannels(rounds, { agentId, isAdmin });
  const admin = await rounds.read((state) => {
    const others = isAssociated ? [] : [...state.agents.index.byId.ascending()];
    const spellings = others.map((other) => [other.agentId, other.agentId] as const);
    return {
      sessions: sessionNamesOf(state, agentId),
      turns: state.rules.historyMs ? turns.map(summaryOf) : null,
      problems,
      nearAgents: nearIds(agentId, spellings),
    };
  });
  return { ...inspection, admin };
}

function asChosen(closed: Row[], { past, markOf }: ChosenText): Row[] {
  return past ? closed.map((row) => asItWas(row, markOf)) : closed;
}

/** The matches on channels that the agent does not read. Without a search, what a past turn could still see there. */
async function searchElsewhere(
  rounds: Rounds,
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
  const others = (await rounds.read(surveyChannels)).filter(
    (each) => each.messageCount > 0 && isWanted(each.channelId),
  );
  const rowsOf = (messages: WindowMessage[]) =>
    asChosen(closedRows(agentId, view, messages), chosen).filter((row) => row.isClosedNow || !search.isEmpty);
  const rows: Row[] = [];
  while (others.length > 0) {
    const some = others.splice(0, LIMITS.channelsPerAgent);
    const messages = await rounds.read((state) => peekAt(state, some));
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
