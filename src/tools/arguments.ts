import type { Static, TObject, TSchema } from "@sinclair/typebox";
import { Errors } from "@sinclair/typebox/errors";
import { invalidField, Refusal } from "../protocol/problem.ts";

/** What hosts add to every call, to order it or to explain it to their user. */
const HOST_KEY =
  /^(?:waitforprevious(?:tools)?|toolcallid|callid|tool(?:action|summary)|taskprogress|explanation|justification|reason(?:ing)?|rationale|thought|intent|description|timeout(?:ms)?|meta)$/i;

/** Checks a model's arguments, and refuses with what to change. */
export function readArguments<Parameters extends TObject>(parameters: Parameters, given: unknown): Static<Parameters> {
  const { properties, required = [] } = parameters;
  const entries = Object.entries(given ?? {});
  if (entries.some(([name, value]) => !Object.hasOwn(properties, name) && !isHarmless(name, value))) {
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

const isBlank = (value: unknown) => value == null || (typeof value === "string" && value.trim() === "");

/** Any other unknown key may mean privacy or a pin, in whatever words, so dropping it could widen a post or let it fade. */
function isHarmless(name: string, value: unknown): boolean {
  return isBlank(value) || HOST_KEY.test(name.replace(/[_-]/g, ""));
}

/** Models and proxies fill unused arguments with null, "" or 0, and copy a number as the briefing writes it: "#12". */
function asMeant(schema: TSchema, value: unknown): unknown {
  if (isBlank(value)) return undefined;
  if (schema.type === "integer") {
    const number = typeof value === "string" && /^#?\d+$/.test(value.trim()) ? Number(value.replace("#", "")) : value;
    return number === 0 && schema.minimum > 0 ? undefined : number;
  }
  return schema.enum && typeof value === "string" ? value.trim().toUpperCase() : value;
}

function expectation(schema: TSchema): string {
  if (schema.enum) return `one of ${schema.enum.join(", ")}`;
  return schema.type === "integer" ? `a whole number from ${schema.minimum}` : "a string that is not blank";
}
