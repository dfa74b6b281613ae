// A message that is given on the command line, and not in a file.
import { userInfo } from "node:os";
import type { ChannelClient } from "../../client/client.ts";
import { HttpError } from "../../client/errors.ts";
import { LIMITS } from "../../protocol/limits.ts";
import type { QhorusEvent, WindowMessage } from "../../protocol/types.ts";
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
  const corrected = await correctedMessage(client, channelId, sender.senderId, options);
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
  if (report?.problem === "unread") return `no agent reads ${channelId} yet; a channel is given by its exact id`;
  const stray = report?.strayTargets.find((each) => each.windowSeq === windowSeq);
  if (!stray) return undefined;
  const hint = stray.nearReader ? `; did you mean ${stray.nearReader.spelling}?` : "";
  return `no reader of ${channelId} matches the target ${stray.target}${hint}`;
}

/** Ingest would store a correction for everyone, so one that cannot take over its target must name it. */
async function correctedMessage(
  client: ChannelClient,
  channelId: string,
  senderId: string,
  { replaces, to }: TypedOptions,
): Promise<WindowMessage | undefined> {
  if (replaces === undefined) return undefined;
  try {
    const message = await messageNumbered(client, channelId, replaces);
    if (message.senderId === senderId) return message;
    throw new Failure(`#${replaces} is by ${message.senderId}, and only its sender can replace it`);
  } catch (error) {
    if (to !== undefined) return undefined;
    if (!(error instanceof HttpError && error.code === "wrong_role")) throw error;
    const advice = "give --to, use an admin token, or send it as an event with --file";
    throw new Failure(
      `nothing was sent, because this token cannot see who may read #${replaces}; ${advice}`,
      EXIT.denied,
    );
  }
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
