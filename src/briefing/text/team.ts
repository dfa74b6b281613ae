import { CAN_POST, isChatChannel, WHEN_TO_POST } from "../../protocol/speaking.ts";
import type { Member, View } from "../../protocol/view.ts";
import { isGroup } from "../../requests/addressing.ts";
import { ago } from "./header.ts";
import { Names } from "./label.ts";
import { mostThatFit } from "./quote.ts";

const ROLES_NAMED = 3;
const SHORT_ADVICE = "Use channel_post for what they need; pin what must last.";

/** A channel where the agent may post, with the others who may. */
export interface Team {
  channelId: string;
  /** As headers name it. */
  name: string;
  /** The agent's own, so that it knows a request to one of them as its own. */
  roles: string[];
  /** The one who was active last comes first. */
  teammates: Member[];
}

/** A chat's channel takes posts only from a run that is confined to it. */
export function teamsOf({ channels, messages }: View, isConfined: boolean): Team[] {
  const open = channels.filter(
    ({ channelId, tags }) => tags.includes(CAN_POST) && (isConfined || !isChatChannel(channelId)),
  );
  if (open.length === 0) return [];
  const names = new Map<string, string>();
  const lastPosts = new Map<string, string>();
  for (const { channelId, channelName, senderId, receivedAt } of messages) {
    if (channelName) names.set(channelId, channelName);
    lastPosts.set(senderId, receivedAt);
  }
  // An agent on a host without hooks takes no turns, and shows itself only by posting.
  const withPosts = (member: Member): Member => {
    const postedAt = Date.parse(lastPosts.get(member.agentId) ?? "");
    return postedAt > (member.lastActiveAt ?? 0) ? { ...member, lastActiveAt: postedAt } : member;
  };
  return open.map(({ channelId, tags, members = [] }) => ({
    channelId,
    name: names.get(channelId) ?? channelId,
    roles: tags.filter(isGroup).slice(0, ROLES_NAMED),
    teammates: members
      .filter(({ tags }) => tags.includes(CAN_POST))
      .map(withPosts)
      .sort((a, b) => (b.lastActiveAt ?? 0) - (a.lastActiveAt ?? 0)),
  }));
}

/** The most that the team line takes of a text. */
export const teamChars = (maxChars: number) => Math.max(400, Math.floor(maxChars / 10));

/** The fullest form that fits into `room`, if any does. */
export function teamLine(agentId: string, teams: Team[], names: Names, now: number, room: number): string | undefined {
  const introduce = ({ agentId: id, lastActiveAt }: Member) =>
    `${names.of(id)} (${lastActiveAt === undefined ? "not active yet" : `active ${ago(now - lastActiveAt)}`})`;
  const lineOf = (channels: number, each: number, advice: string) => {
    const lists = teams.slice(0, channels).map(({ name, roles, teammates }) => {
      const as = roles.length > 0 ? ` (as ${roles.map((role) => names.of(role)).join(", ")})` : "";
      const named = teammates.slice(0, each).map(introduce);
      const rest = teammates.length - named.length;
      const others = rest > 0 ? [`${rest} ${named.length > 0 ? "more" : rest === 1 ? "other" : "others"}`] : [];
      return ` In ${names.of(name)}${as}: ${[...named, ...others].join(", ") || "nobody else yet"}.`;
    });
    const rest = teams.length > channels ? ` More channels: ${teams.length - channels}.` : "";
    return `[team] Your id is ${names.of(agentId)}.${lists.join("")}${rest} ${advice}`;
  };
  const fitting = (most: number, lineFor: (count: number) => string) =>
    mostThatFit(most, (count) => lineFor(count).length <= room);

  const largest = Math.max(...teams.map(({ teammates }) => teammates.length));
  const advice = lineOf(1, 1, WHEN_TO_POST).length <= room ? WHEN_TO_POST : SHORT_ADVICE;
  const channels = fitting(teams.length, (count) => lineOf(count, 1, advice)) || 1;
  const each = fitting(largest, (count) => lineOf(channels, count, advice));
  return [lineOf(channels, each, advice), lineOf(0, 0, advice)].find((line) => line.length <= room);
}

/** The line by itself, for a host that takes no turns. Undefined for an agent that may not post. */
export function teamLineOf(view: View, agentId: string, maxChars: number, now: number): string | undefined {
  const teams = teamsOf(view, false);
  return teams.length > 0 ? teamLine(agentId, teams, new Names(maxChars), now, teamChars(maxChars)) : undefined;
}
