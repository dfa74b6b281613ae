import type { TypeBoxTypeProvider } from "@fastify/type-provider-typebox";
import type { TSchema } from "@sinclair/typebox";
import type {
  FastifyBaseLogger,
  FastifyInstance,
  RawReplyDefaultExpression,
  RawRequestDefaultExpression,
  RawServerDefault,
} from "fastify";
import { Problem } from "../../protocol/schemas.ts";

export type App = FastifyInstance<
  RawServerDefault,
  RawRequestDefaultExpression,
  RawReplyDefaultExpression,
  FastifyBaseLogger,
  TypeBoxTypeProvider
>;

declare module "fastify" {
  interface FastifySchema {
    operationId?: string;
    summary?: string;
    hide?: boolean;
    description?: string;
  }
}

/** Describes a reply for the API description, by media type. */
export function answer(description: string, schemas: Record<string, TSchema>): object {
  const content = Object.fromEntries(Object.entries(schemas).map(([type, schema]) => [type, { schema }]));
  return { description, content };
}

export const json = (description: string, schema: TSchema) => answer(description, { "application/json": schema });
export const problem = (description: string) => answer(description, { "application/problem+json": Problem });
export const noContent = (description: string) => ({ description, type: "null" });

export const REFUSALS = {
  "4xx": problem("Refused; nothing changed"),
  503: problem("The store is unavailable; a write may have been applied"),
};
