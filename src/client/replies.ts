// Replies are checked by hand, because the plugin's bundle carries no schema library.
import type {
  AgentGrants,
  Association,
  AssociationPage,
  Briefing,
  ChannelPage,
  ChannelSummary,
  ContextWindow,
  IngestResult,
  Problem,
  WindowMessage,
} from "../protocol/types.ts";

type Fields = Record<string, unknown>;

/** Date.parse alone takes much more, and reads a time with no offset as local. */
const RFC_3339 = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)$/;
const OPTIONAL_MESSAGE_TEXT = ["messageId", "target", "topic", "actorType", "occurredAt"] as const;

function checked<T>(expected: string, isValid: (value: unknown) => boolean) {
  return (value: unknown, name: string): T => {
    if (!isValid(value)) throw new TypeError(`${name} is not ${expected}`);
    return value as T;
  };
}

const object = checked<Fields>("an object", (v) => typeof v === "object" && v !== null && !Array.isArray(v));
const list = checked<unknown[]>("a list", Array.isArray);
const text = checked<string>("a string", (v) => typeof v === "string");
const flag = checked<boolean>("true or false", (v) => typeof v === "boolean");
const count = checked<number>("a whole number from 0 up", (v) => Number.isSafeInteger(v) && (v as number) >= 0);
const mark = checked<number>("a whole number from -1 up", (v) => Number.isSafeInteger(v) && (v as number) >= -1);
const time = checked<string>(
  "a time",
  (v) => typeof v === "string" && RFC_3339.test(v) && !Number.isNaN(Date.parse(v)),
);
const textOrNull = (value: unknown, name: string) => (value === null || value === undefined ? null : text(value, name));
const texts = (value: unknown, name: string) => list(value, name).map((item) => text(item, `an item of ${name}`));

function readMessage(value: unknown): WindowMessage {
  const fields = object(value, "a message");
  const message: WindowMessage = {
    windowSeq: count(fields.windowSeq, "windowSeq"),
    channelId: text(fields.channelId, "channelId"),
    channelName: textOrNull(fields.channelName, "channelName"),
    messageType: text(fields.messageType, "messageType"),
    senderId: text(fields.senderId, "senderId"),
    correlationId: textOrNull(fields.correlationId, "correlationId"),
    content: text(fields.content ?? "", "content"),
    receivedAt: time(fields.receivedAt, "receivedAt"),
  };
  for (const key of OPTIONAL_MESSAGE_TEXT) {
    const optional = textOrNull(fields[key], key);
    if (optional !== null) message[key] = optional;
  }
  if (flag(fields.truncated ?? false, "truncated")) message.truncated = true;
  return message;
}

/** Also reads the Java original's replies, which have no epoch, reset flag or expiry mark. */
export function readWindow(body: unknown): ContextWindow {
  const fields = object(body, "the reply");
  return {
    messages: list(fields.messages, "messages").map(readMessage),
    lastEvictionWindowSeq: mark(fields.lastEvictionWindowSeq, "lastEvictionWindowSeq"),
    lastWindowSeq: count(fields.lastWindowSeq, "lastWindowSeq"),
    currentWindowSeq: count(fields.currentWindowSeq, "currentWindowSeq"),
    agentHasAssociation: flag(fields.agentHasAssociation, "agentHasAssociation"),
    lastChannelActivity: time(fields.lastChannelActivity, "lastChannelActivity"),
    lastExpiredWindowSeq: mark(fields.lastExpiredWindowSeq ?? -1, "lastExpiredWindowSeq"),
    epoch: textOrNull(fields.epoch, "epoch"),
    cursorReset: flag(fields.cursorReset ?? false, "cursorReset"),
  };
}

export function readBriefing(body: unknown): Briefing {
  const fields = object(body, "the reply");
  return {
    text: text(fields.text, "text"),
    since: count(fields.since, "since"),
    epoch: textOrNull(fields.epoch, "epoch"),
    shown: list(fields.shown, "shown").map((seq) => count(seq, "an item of shown")),
    omitted: count(fields.omitted, "omitted"),
  };
}

export function readIngestResult(body: unknown): IngestResult {
  const fields = object(body, "the reply");
  return {
    accepted: count(fields.accepted, "accepted"),
    duplicates: count(fields.duplicates, "duplicates"),
    ignored: count(fields.ignored, "ignored"),
    currentWindowSeq: count(fields.currentWindowSeq, "currentWindowSeq"),
    ...(fields.warnings !== undefined && { warnings: texts(fields.warnings, "warnings") }),
  };
}

function readGrants(value: unknown): AgentGrants {
  const fields = object(value, "an association");
  const tags = Object.entries(object(fields.tagsByChannel, "tagsByChannel"));
  return {
    agentId: text(fields.agentId, "agentId"),
    channelIds: texts(fields.channelIds, "channelIds"),
    tagsByChannel: Object.fromEntries(tags.map(([channelId, held]) => [channelId, texts(held, "tagsByChannel")])),
  };
}

export function readAssociation(body: unknown): Association {
  return { ...readGrants(body), epoch: text(object(body, "the reply").epoch, "epoch") };
}

function readChannel(value: unknown): ChannelSummary {
  const fields = object(value, "a channel");
  return {
    channelId: text(fields.channelId, "channelId"),
    channelName: textOrNull(fields.channelName, "channelName"),
    messageCount: count(fields.messageCount, "messageCount"),
    capacity: count(fields.capacity, "capacity"),
    lastActivity: fields.lastActivity === null ? null : time(fields.lastActivity, "lastActivity"),
    lastEvictionWindowSeq: mark(fields.lastEvictionWindowSeq, "lastEvictionWindowSeq"),
    lastExpiredWindowSeq: mark(fields.lastExpiredWindowSeq, "lastExpiredWindowSeq"),
    agentCount: count(fields.agentCount, "agentCount"),
  };
}

function readPaging(fields: Fields) {
  return {
    next: textOrNull(fields.next, "next"),
    total: count(fields.total, "total"),
    epoch: text(fields.epoch, "epoch"),
  };
}

export function readAssociationPage(body: unknown): AssociationPage {
  const fields = object(body, "the reply");
  return { associations: list(fields.associations, "associations").map(readGrants), ...readPaging(fields) };
}

export function readChannelPage(body: unknown): ChannelPage {
  const fields = object(body, "the reply");
  return { channels: list(fields.channels, "channels").map(readChannel), ...readPaging(fields) };
}

export function readHealth(body: unknown): void {
  if (object(body, "the reply").status !== "ok") throw new TypeError('status is not "ok"');
}

export function readProblem(body: unknown): Problem {
  const fields = object(body, "the reply");
  return { ...(fields as Problem), code: text(fields.code, "code"), detail: text(fields.detail, "detail") };
}
