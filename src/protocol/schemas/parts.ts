import { type SchemaOptions, type TSchema, Type } from "@sinclair/typebox";
import { LIMITS } from "../limits.ts";

export const STRICT = { additionalProperties: false } as const;
export const CHANNEL = "6f1c2d9e-8a41-4b7e-9c55-0d2f3a7b1e10";
export const EPOCH = "9f3c1a7e5b2d4c60";
export const TEXT = "<channel-context>\n…\n</channel-context>";
export const TIME = "2026-12-25T10:00:00.000Z";

export const id = (description: string) =>
  Type.String({ description: `${description}. 1 to ${LIMITS.idChars} characters, trimmed and NFC-normalised` });
export const count = (description: string) => Type.Integer({ minimum: 0, description });
export const flag = (description: string, fallback = false) =>
  Type.Optional(Type.Boolean({ default: fallback, description }));
export const mark = (description: string) => Type.Integer({ minimum: -1, description: `${description}, else -1` });
export const time = (description: string) => Type.String({ format: "date-time", description });
export const nullable = <T extends TSchema>(schema: T, options?: SchemaOptions) =>
  Type.Union([schema, Type.Null()], options);
export const optionalText = (description: string) => Type.Optional(nullable(Type.String(), { description }));
export const epoch = Type.String({
  description: "Names one history of the counter; changes when numbers could be reused",
});
export const since = Type.Integer({
  minimum: 0,
  maximum: Number.MAX_SAFE_INTEGER,
  default: 0,
  description: "The cursor: the last windowSeq already seen",
});

export const windowSeq = (description: string) =>
  Type.Integer({ minimum: 1, maximum: Number.MAX_SAFE_INTEGER, description });
export const maxChars = Type.Integer({
  minimum: LIMITS.briefingChars.min,
  maximum: LIMITS.briefingChars.max,
  default: LIMITS.briefingChars.default,
});
export const pageLimit = Type.Integer({ minimum: 1, maximum: LIMITS.pageItems.max, default: LIMITS.pageItems.default });
export const onlyChannels = (description: string) =>
  Type.Optional(nullable(Type.Array(id("A channel"), { maxItems: LIMITS.channelsPerAgent }), { description }));
