// Looking over a whole tenant without holding up its turns.
import { LIMITS } from "../../protocol/limits.ts";
import type { ChannelSummary, WindowMessage } from "../../protocol/types.ts";
import { bareName } from "../../requests/addressing.ts";
import { summarise } from "../lists.ts";
import { newestOf } from "../reads.ts";
import type { Rounds } from "../rounds.ts";
import type { Held } from "../state/messages.ts";
import type { TenantState } from "../state/state.ts";

/** One read takes on about this many messages and readers, and no more than so many channels. */
const STEP = { rows: 2000, channels: 100 };

/** The tenant's channels by id, up to the limit. */
export function surveyChannels(state: TenantState): ChannelSummary[] {
  const channels: ChannelSummary[] = [];
  for (const channel of state.channels.index.byId.ascending()) {
    if (channels.push(summarise(state, channel)) === LIMITS.surveyedChannels) break;
  }
  return channels;
}

/** Works through the channels in several reads, between which others are served. */
export async function overChannels<Found>(
  rounds: Rounds,
  channels: readonly ChannelSummary[],
  work: (state: TenantState, channel: ChannelSummary) => Found[],
): Promise<Found[]> {
  const found: Found[][] = [];
  let [step, rows] = [[] as ChannelSummary[], 0];
  for (const channel of channels) {
    step.push(channel);
    rows += channel.messageCount + channel.agentCount;
    if (rows < STEP.rows && step.length < STEP.channels && channel !== channels.at(-1)) continue;
    found.push(await rounds.read((state) => step.flatMap((each) => work(state, each))));
    [step, rows] = [[], 0];
  }
  return found.flat();
}

/** Newest first. */
export function heldOn({ messages }: TenantState, channelId: string): Held[] {
  return [...messages.index.byChannel.of(channelId).descending()];
}

/** The people whose messages a channel holds. */
export function peopleOn(state: TenantState, channelId: string): Set<string> {
  const byPeople = heldOn(state, channelId).filter((held) => state.isFromPerson(held));
  return new Set(byPeople.map(({ senderId }) => bareName(senderId)));
}

/** These channels' messages whoever may see them, newest first, within the limits of a reply. */
export function peekAt(
  state: TenantState,
  channels: readonly ChannelSummary[],
  isWanted: (held: Held) => boolean = () => true,
): WindowMessage[] {
  return newestOf(state, channels, isWanted).taken.map((held) => state.parseUncached(held));
}
