// A model names channels and senders as the briefing's headers wrote them.
import { isWrittenAs, label } from "../../briefing/text/label.ts";
import { canonicalId, parseId } from "../../protocol/ids.ts";
import { LIMITS } from "../../protocol/limits.ts";
import { invalidField } from "../../protocol/problem.ts";
import { isChatChannel } from "../../protocol/speaking.ts";
import type { View } from "../../protocol/view.ts";

const NAMES_LISTED = 20;

export function oneChannel(view: View, written: string): View {
  const channelId = findChannel(view, parseId(written, "channelId"));
  if (channelId === undefined) throw invalidField("channelId", "must be one of the agent's channels here, or left out");
  const isThere = (item: { channelId: string }) => item.channelId === channelId;
  return { ...view, channels: view.channels.filter(isThere), messages: view.messages.filter(isThere) };
}

/** Any sender can give a channel any name, so a name never leads into a chat. */
export function channelToPostTo(view: View, written: string): string {
  const given = parseId(written, "channelId");
  const found = findChannel(view, given);
  return found === undefined || isChatChannel(found) ? given : found;
}

export function findSender({ messages }: View, written: string): string {
  const given = parseId(written, "senderId");
  const senders = messages.map(({ senderId }) => senderId);
  return findName(given, senders) ?? given;
}

/** The name itself, or else the only one that differs just by letter case, `@`, `_` for `-`, or how a header writes it. */
export function findName(written: string, names: readonly string[]): string | undefined {
  if (names.includes(written)) return written;
  const gistOf = (name: string) => name.toLowerCase().replace(/^@/, "").replaceAll("_", "-");
  const near = [...new Set(names)].filter((name) => gistOf(name) === gistOf(written) || isWrittenAs(written, name));
  return near.length === 1 ? near[0] : undefined;
}

/** The first few, safe to show to a model. */
export function listNames(names: readonly string[]): string {
  const named = names.slice(0, NAMES_LISTED).map((name) => label(name, LIMITS.idChars));
  return named.join(", ") + (names.length > named.length ? " and others" : "");
}

/** By id, by name, or as a header abridges either. The names in messages that the agent may see come first. */
function findChannel({ channels, messages }: View, written: string): string | undefined {
  if (channels.some(({ channelId }) => channelId === written)) return written;
  const names = new Map(channels.map(({ channelId }) => [channelId, channelId]));
  for (const { channelId, channelName } of messages) if (channelName) names.set(channelId, channelName);
  const isExact = (name: string | null) => name !== null && canonicalId(name) === written;
  const shownAs = (matches: (name: string) => boolean) =>
    [...names].filter(([, name]) => matches(name)).map(([id]) => id);
  // The agent may remember a name from messages that have gone. A hidden one may have given it, so it must be exact.
  const remembered = channels
    .filter(
      ({ channelId, lastEvicted, lastExpired }) =>
        names.get(channelId) === channelId && Math.max(lastEvicted, lastExpired) >= 0,
    )
    .filter(({ channelName }) => isExact(channelName))
    .map(({ channelId }) => channelId);
  const [found, other] =
    [shownAs(isExact), shownAs((name) => isWrittenAs(written, name))].find((ids) => ids.length > 0) ?? remembered;
  if (other)
    throw invalidField(
      "channelId",
      `names several channels; give an id, such as ${JSON.stringify(found)} or ${JSON.stringify(other)}`,
    );
  return found;
}
