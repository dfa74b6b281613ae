// A message that is given on the command line, and not in a file.
import { userInfo } from "node:os";
import type { ChannelClient } from "../../client/client.ts";
import { LIMITS } from "../../protocol/limits.ts";
import type { QhorusEvent } from "../../protocol/types.ts";
import { threadOf } from "../../requests/steps.ts";
import { EXIT, Failure } from "../../terminal/failure.ts";
import { type MessageOptions, messageFields } from "../message-options.ts";

export interface TypedOptions extends MessageOptions {
  from?: string;
  correlation?: string;
}

/** Without `--from`, it is by the person at the keyboard. */
export async function typedMessage(
  client: ChannelClient,
  channelId: string,
  content: string,
  options: TypedOptions,
): Promise<QhorusEvent> {
  const { from, replyTo, correlation } = options;
  const { messageType, target, ...fields } = messageFields(options, from === undefined);
  const sender = from === undefined ? { senderId: userName(), actorType: "HUMAN" } : { senderId: from };
  const asked = replyTo === undefined ? undefined : await messageNumbered(client, channelId, replyTo);
  // What was asked in private is answered in private.
  const privateTo = asked?.senderId === sender.senderId ? asked.target : asked?.target && asked.senderId;
  // Ingest would store the correction of a private message for everyone. A script's token may not be able to look.
  const corrected =
    fields.replaces && !from && !target ? await messageNumbered(client, channelId, fields.replaces) : undefined;
  return {
    channelId,
    content,
    ...sender,
    ...fields,
    messageType: messageType ?? corrected?.messageType ?? (asked ? "RESPONSE" : "STATUS"),
    target: target ?? corrected?.target ?? privateTo,
    correlationId: correlation ?? (asked ? threadOf(asked) : corrected?.correlationId),
  };
}

/** Ingest takes any channel and target, so a slip of the hand would be silence. */
export async function whyUnread(
  client: ChannelClient,
  channelId: string,
  windowSeq: number,
): Promise<string | undefined> {
  // The message is stored, and a token that may only post cannot ask.
  const list = await client.listProblems({ limit: LIMITS.pageItems.max }).catch(() => undefined);
  const report = list?.channels.find((channel) => channel.channelId === channelId);
  if (report?.problem === "unread") return `no agent reads ${channelId}; a channel is given by its exact id`;
  const stray = report?.strayTargets.find((each) => each.windowSeq === windowSeq);
  if (!stray) return undefined;
  const hint = stray.nearReader ? `; did you mean ${stray.nearReader.spelling}?` : "";
  return `no reader of ${channelId} matches the target ${stray.target}${hint}`;
}

async function messageNumbered(client: ChannelClient, channelId: string, windowSeq: number) {
  const [message] = (await client.channelMessages(channelId, { after: windowSeq - 1, limit: 1 })).messages;
  if (message?.windowSeq === windowSeq) return message;
  throw new Failure(`${channelId} holds no message #${windowSeq}`);
}

function userName(): string {
  try {
    return userInfo().username;
  } catch {
    throw new Failure("this system has no name for your user; give --from", EXIT.usage);
  }
}
