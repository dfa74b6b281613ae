import type { TSchema } from "@sinclair/typebox";
import { TypeCompiler, type ValueError, type ValueErrorIterator, ValueErrorType } from "@sinclair/typebox/compiler";
import type { FastifySchemaCompiler } from "fastify";
import { invalidField, printableKey, type Refusal } from "../protocol/problem.ts";

const WHOLE_NUMBER = /^\d{1,16}$/;

/** Validates strictly. Only the values in a path or a query are converted, since they can only be written as text. */
export const compileValidator: FastifySchemaCompiler<TSchema> = ({ schema, httpPart }) => {
  const checker = TypeCompiler.Compile(schema);
  const convert = httpPart === "body" ? undefined : queryConverter(schema);
  return (value: Record<string, unknown>) => {
    convert?.(value);
    if (checker.Check(value)) return true;
    return { error: refusalOf(checker.Errors(value), httpPart === "body") };
  };
};

export function refusalOf(errors: ValueErrorIterator, isBody: boolean): Refusal {
  return refusalFor(mostTelling(errors), isBody);
}

/** A misspelt key also makes its right spelling missing, and naming the misspelling helps more. */
function mostTelling(errors: ValueErrorIterator): ValueError {
  let error = errors.First() as ValueError;
  const first = error;
  while (error?.type === ValueErrorType.ObjectRequiredProperty) error = errors.First() as ValueError;
  return error?.type === ValueErrorType.ObjectAdditionalProperties ? error : first;
}

function queryConverter(schema: TSchema): (query: Record<string, unknown>) => void {
  const keysOfType = (type: string) =>
    Object.keys(schema.properties).filter((key) => schema.properties[key].type === type);
  const [integers, flags, lists] = [keysOfType("integer"), keysOfType("boolean"), keysOfType("array")];
  return (query) => {
    for (const key of integers) {
      const value = query[key];
      if (typeof value === "string" && WHOLE_NUMBER.test(value)) query[key] = Number(value);
    }
    for (const key of flags) if (query[key] === "true" || query[key] === "false") query[key] = query[key] === "true";
    for (const key of lists) if (typeof query[key] === "string") query[key] = [query[key]];
  };
}

function refusalFor(error: ValueError, isBody: boolean): Refusal {
  const [key = "", ...indexes] = error.path.slice(1).split("/");
  const field = printableKey(key) + indexes.map((index) => `[${index}]`).join("");
  if (error.type === ValueErrorType.ObjectRequiredProperty) return invalidField(field, "is required");
  if (error.type === ValueErrorType.ArrayMinItems) return invalidField(field, "must not be empty");
  if (error.type === ValueErrorType.ObjectAdditionalProperties) {
    return invalidField(
      field,
      `is not known here; expected ${Object.keys(error.schema.properties).join(", ") || "none"}`,
    );
  }
  if (error.type === ValueErrorType.ArrayMaxItems)
    return invalidField(field, `may hold at most ${error.schema.maxItems} items`);
  if (error.type === ValueErrorType.StringMinLength) return invalidField(field, "must not be empty");
  if (error.type === ValueErrorType.StringMaxLength)
    return invalidField(field, `must be at most ${error.schema.maxLength} characters`);
  // Of a value or null, the value's own fault says more.
  const inner = error.errors.length === 2 && error.errors[0]?.First();
  if (inner) return refusalFor(inner, isBody);
  if (!isBody && Array.isArray(error.value)) return invalidField(field, "must be given only once");
  const expected = expectation(error.schema);
  const isOutOfRange = typeof error.value === "number" && expected.includes("number");
  return invalidField(field, `must be ${expected}${isBody && !isOutOfRange ? `, not ${kindOf(error.value)}` : ""}`);
}

function expectation({ type, minimum, maximum, anyOf }: TSchema): string {
  if (anyOf) return anyOf.slice(0, -1).map(expectation).join(" or ");
  if (type === "integer") return `a whole number from ${minimum} to ${maximum}`;
  if (type === "number") return "a finite number";
  if (type === "boolean") return "true or false";
  return type === "array" ? "a list of strings" : `a ${type}`;
}

function kindOf(value: unknown): string {
  if (value === null) return "null";
  if (typeof value !== "object") return `a ${typeof value}`;
  return Array.isArray(value) ? "a list" : "an object";
}
