import type { Static, TObject, TSchema } from "@sinclair/typebox";
import { Errors } from "@sinclair/typebox/errors";
import { invalidField, Refusal } from "../protocol/problem.ts";

/** Checks a model's arguments, and refuses with what to change. */
export function readArguments<Parameters extends TObject>(parameters: Parameters, given: unknown): Static<Parameters> {
  const { properties, required = [] } = parameters;
  const entries = Object.entries(given ?? {});
  if (entries.some(([name]) => !Object.hasOwn(properties, name))) {
    throw new Refusal("invalid_request", `the only arguments are ${Object.keys(properties).join(", ")}`);
  }
  const args: Record<string, unknown> = {};
  for (const [name, schema] of Object.entries(properties)) {
    const value = asMeant(schema, entries.find(([key]) => key === name)?.[1]);
    const isRequired = required.includes(name);
    if (value === undefined && !isRequired) continue;
    if (Errors(schema, value).First() || schema.enum?.includes(value) === false) {
      throw invalidField(name, `must be ${expectation(schema)}${isRequired ? "" : ", or left out"}`);
    }
    args[name] = value;
  }
  return args as Static<Parameters>;
}

/** Models fill unused arguments with null or "", and copy a number as the briefing writes it: "#12". */
function asMeant(schema: TSchema, value: unknown): unknown {
  if (typeof value !== "string") return value ?? undefined;
  if (value.trim() === "") return undefined;
  if (schema.type === "integer" && /^#?\d+$/.test(value)) return Number(value.replace("#", ""));
  return schema.enum ? value.toUpperCase() : value;
}

function expectation(schema: TSchema): string {
  if (schema.enum) return `one of ${schema.enum.join(", ")}`;
  return schema.type === "integer" ? `a whole number from ${schema.minimum}` : "a string that is not blank";
}
