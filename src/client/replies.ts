import { FormatRegistry, type Static, Type } from "@sinclair/typebox";
import { Errors, type ValueError, ValueErrorType } from "@sinclair/typebox/errors";
import { nullable, since } from "../protocol/schemas/parts.ts";
import * as schemas from "../protocol/schemas.ts";

/** Date.parse alone takes much more, and reads a time with no offset as local. */
const RFC_3339 = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)$/;
FormatRegistry.Set("date-time", (text) => RFC_3339.test(text) && !Number.isNaN(Date.parse(text)));

const REPLIES = {
  ...schemas,
  // The Java original has no epoch, and lastWindowSeq must do as the next read's cursor.
  ContextWindow: Type.Object({
    ...schemas.ContextWindow.properties,
    epoch: nullable(Type.String()),
    lastWindowSeq: since,
  }),
  Problem: Type.Unsafe<Static<typeof schemas.Problem>>(Type.Pick(schemas.Problem, ["code", "detail"])),
};

const KINDS: Record<string, string> = {
  object: "an object",
  array: "a list",
  string: "a string",
  "date-time": "a time",
  boolean: "true or false",
  integer: "a whole number in its range",
};

export type ReplyName = keyof typeof REPLIES;
export type Reply<Name extends ReplyName> = Static<(typeof REPLIES)[Name]>;

/** Checks a body by the schema of that name. Fields that a later release adds pass. A fault never quotes the body. */
export function readReply<Name extends ReplyName>(name: Name, body: unknown): Reply<Name> {
  const reply = name === "ContextWindow" ? withJavaDefaults(body) : body;
  const fault = firstFault(Errors(REPLIES[name], reply));
  if (!fault) return reply as Reply<Name>;
  const { format, type } = fault.schema;
  throw new TypeError(`${fault.path.slice(1) || "the reply"} is not ${KINDS[format ?? type] ?? "as expected"}`);
}

function firstFault(errors: Iterable<ValueError>): ValueError | undefined {
  for (const error of errors) {
    // A union's error holds those of each of its choices.
    if (error.type !== ValueErrorType.ObjectAdditionalProperties && error.errors.every(firstFault)) return error;
  }
  return undefined;
}

/** The Java original lacks three fields, and its host decides whether an empty one is null or left out. */
function withJavaDefaults(body: unknown): unknown {
  const window = withDefaults(body, { lastExpiredWindowSeq: -1, epoch: null, cursorReset: false });
  if (!isObject(window) || !Array.isArray(window.messages)) return window;
  const defaults = { channelName: null, correlationId: null, content: "" };
  return { ...window, messages: window.messages.map((message) => withDefaults(message, defaults)) };
}

function withDefaults(value: unknown, defaults: Record<string, unknown>): unknown {
  if (!isObject(value)) return value;
  for (const key in value) value[key] ??= defaults[key];
  for (const key in defaults) value[key] ??= defaults[key];
  return value;
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
