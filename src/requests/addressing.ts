import { namesAgent } from "../protocol/ids.ts";
import type { WindowMessage } from "../protocol/types.ts";
import type { ChannelView } from "../protocol/view.ts";

export const isGroup = (target: string) => /^(?:role|capability):/.test(target);
export const bareName = (name: string) => name.replace(/^instance:/, "");
export const isFromPerson = ({ actorType }: WindowMessage) => actorType?.toUpperCase() === "HUMAN";

/** How messages relate to one agent, under all of its names. */
export class Addressee {
  readonly agentId: string;
  readonly #tags: Map<string, readonly string[]>;

  constructor(agentId: string, channels: readonly ChannelView[]) {
    this.agentId = agentId;
    this.#tags = new Map(channels.map(({ channelId, tags }) => [channelId, tags]));
  }

  readonly wrote = ({ senderId, channelId }: WindowMessage): boolean =>
    senderId === this.agentId || this.#isAlias(senderId, channelId);

  readonly isNamedBy = ({ target, channelId }: WindowMessage): boolean =>
    target !== undefined && (namesAgent(target, this.agentId) || this.#isAlias(target, channelId));

  /** Another sent it to the agent or to one of its tags. */
  readonly isTargetOf = (message: WindowMessage): boolean =>
    !this.wrote(message) && (this.isNamedBy(message) || this.#holds(message.target, message.channelId));

  /** The agent sees what others send to a role only if it holds that role, or may read everything. */
  readonly isInGroupOf = (message: WindowMessage): boolean =>
    !this.wrote(message) && !this.isNamedBy(message) && (this.isTargetOf(message) || isGroup(message.target ?? ""));

  /** On a channel, a tag such as instance:claude:grocery@v1 is another name of the agent. */
  #isAlias(name: string, channelId: string): boolean {
    return this.#holds(`instance:${bareName(name)}`, channelId);
  }

  #holds(tag: string | undefined, channelId: string): boolean {
    return tag !== undefined && Boolean(this.#tags.get(channelId)?.includes(tag));
  }
}
