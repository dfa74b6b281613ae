import { canonicalTarget, parseId, targetFor } from "../../protocol/ids.ts";
import { invalidField, type Refusal } from "../../protocol/problem.ts";
import { CAN_POST } from "../../protocol/speaking.ts";
import type { PostRequest, WindowMessage } from "../../protocol/types.ts";
import type { Member, View } from "../../protocol/view.ts";
import { EVERY_TARGET } from "../../protocol/visibility.ts";
import { bareName, isFromPerson, isGroup } from "../../requests/addressing.ts";
import type { Warn } from "../normalise.ts";
import { findName, listNames } from "./names.ts";

/** Headers say "to anyone" and "to you", and a model copies that. An agent with such an id is `instance:all`. */
const NOT_A_NAME = /^@?(?:(?:any|every)(?:one|body)|all|you|\*)$/i;
const REPLY_RULE = "a reply to a targeted message stays between its two sides";

const namesOf = (id: string) => [id, `instance:${id}`];

/** Those whom an agent can reach on one channel. */
export class Audience {
  readonly #agentId: string;
  /** Every target that somebody there can read. */
  readonly #targets: string[];
  readonly #members: readonly Member[];
  readonly #warn: Warn;

  constructor(agentId: string, view: View, channelId: string, warn: Warn) {
    const { tags = [], members = [] } = view.channels.find((each) => each.channelId === channelId) ?? {};
    const readers = [{ agentId, tags }, ...members];
    const held = readers.flatMap((reader) => reader.tags).filter((tag) => tag !== EVERY_TARGET);
    const people = view.messages.filter((message) => message.channelId === channelId && isFromPerson(message));
    const ids = [...readers.map((reader) => reader.agentId), ...people.map(({ senderId }) => senderId)];
    this.#agentId = agentId;
    this.#targets = [...ids.flatMap(namesOf), ...held, ...held.map(bareName)];
    this.#members = members;
    this.#warn = warn;
  }

  /** A reply is as private as what it answers, and a correction as what it corrects. Only a handoff may go elsewhere. */
  targetOf(post: PostRequest, isHandoff: boolean, answered?: WindowMessage, corrected?: WindowMessage) {
    // A blank is refused, since as no target it would show a private message to everyone.
    const given = typeof post.target === "string" ? parseId(post.target, "target", canonicalTarget) : undefined;
    if (given && NOT_A_NAME.test(given)) throw this.#unknownTarget();
    if (answered?.target && answered.senderId !== this.#agentId && !(isHandoff && given)) {
      const { senderId } = answered;
      if (given && !findName(given, namesOf(senderId))) {
        if (post.cautious) throw invalidField("target", `must be left out with this replyTo: ${REPLY_RULE}`);
        this.#warn(`the target was ignored: ${REPLY_RULE}`);
      }
      return this.#inherit(targetFor(senderId));
    }
    const inherited = corrected?.target ?? answered?.target;
    if (given === undefined) return inherited && this.#inherit(inherited);
    const found = findName(given, this.#targets);
    if (found === undefined) throw this.#unknownTarget();
    if (found !== given) this.#warn(`the target was taken to mean ${listNames([found])}`);
    if (isGroup(found) && !this.#members.some(({ tags }) => tags.includes(found))) {
      this.#warn(`no other reader of this channel has the tag ${listNames([found])}`);
    }
    return inherited && bareName(inherited) === bareName(found) ? inherited : found;
  }

  /** It is never refused, or a request from a script or from an agent that has left could not be closed. */
  #inherit(target: string): string {
    if (!this.#targets.includes(target)) {
      this.#warn(`${listNames([bareName(target)])} does not read this channel, and will not be shown the post`);
    }
    return target;
  }

  #unknownTarget(): Refusal {
    const teammates = this.#members.filter(({ tags }) => tags.includes(CAN_POST)).map(({ agentId }) => agentId);
    const others = teammates.length > 0 ? `one of ${listNames(teammates)}` : "nobody else posts there";
    return invalidField("target", `must be one reader of the channel (${others}); leave it out to reach everyone`);
  }
}
