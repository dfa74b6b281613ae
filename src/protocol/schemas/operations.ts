import { Type } from "@sinclair/typebox";
import { PROBLEM_STATUS } from "../problem.ts";
import { count, STRICT } from "./parts.ts";

export const Health = Type.Object(
  { status: Type.Literal("ok") },
  { ...STRICT, title: "Health", examples: [{ status: "ok" }] },
);

export const ModelState = Type.Object(
  {
    state: Type.Union([Type.Literal("off"), Type.Literal("loading"), Type.Literal("ready"), Type.Literal("missing")]),
    name: Type.Optional(Type.String({ description: "On Hugging Face, or the last part of its folder's path" })),
    cause: Type.Optional(Type.String({ description: "Why it is missing. It is tried again" })),
  },
  { ...STRICT, title: "ModelState" },
);

export const Diagnostics = Type.Object(
  {
    model: ModelState,
    unembedded: count("Messages that still wait for the model"),
    storeFault: Type.Optional(Type.String({ description: "Why the store takes no writes" })),
  },
  { ...STRICT, title: "Diagnostics", examples: [{ model: { state: "off" }, unembedded: 0 }] },
);

export const Problem = Type.Object(
  {
    type: Type.String(),
    title: Type.String(),
    status: Type.Integer(),
    code: Type.String({ enum: Object.keys(PROBLEM_STATUS), description: "Stable; branch on this" }),
    detail: Type.String({ description: "What was wrong and what was expected" }),
    field: Type.Optional(Type.String()),
    index: Type.Optional(count("The message's place in the batch, from 0")),
    line: Type.Optional(count("The line of the body, from 1")),
  },
  {
    ...STRICT,
    title: "Problem",
    description: "RFC 9457 problem details",
    examples: [
      {
        type: "about:blank",
        title: "Bad Request",
        status: 400,
        code: "invalid_field",
        detail: "index 1, line 2: senderId must be a string, not a number",
        field: "senderId",
        index: 1,
        line: 2,
      },
    ],
  },
);
