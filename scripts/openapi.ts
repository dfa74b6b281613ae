import { readFileSync } from "node:fs";
import swagger, { type SwaggerTransform } from "@fastify/swagger";
import type { TSchema } from "@sinclair/typebox";
import { pino } from "pino";
import { stringify } from "yaml";
import { buildApp } from "../src/http/app.ts";
import { Metrics } from "../src/http/metrics.ts";
import { problem } from "../src/http/routes/describe.ts";
import * as protocol from "../src/protocol/schemas.ts";
import { NO_STORE } from "../src/store/unshared.ts";
import { Windows } from "../src/window/windows.ts";

const { version, description } = JSON.parse(readFileSync(new URL("../package.json", import.meta.url), "utf8"));

interface Operation {
  requestBody?: { required: boolean; content: Record<string, { schema: TSchema }> };
}

const EXAMPLES = new Map(Object.values(protocol).map((schema) => [schema.title, schema.examples]));

const FOREIGN_PAGE = "the service has no tokens, and the request's Origin or Host is foreign";

/** The gate stands before every route, so what it asks and answers is added here. */
const addAccess: SwaggerTransform = ({ schema, url, route }) => {
  const role = route.config?.role ?? "admin";
  const isPublic = role === "public";
  const refusals = isPublic
    ? { 403: problem(`Refused: ${FOREIGN_PAGE}`) }
    : {
        401: problem("The token or signature is missing or wrong"),
        403: problem(`The token or the agent may not do this; or ${FOREIGN_PAGE}`),
      };
  const credentials: Record<string, string[]>[] = [
    { token: [role] },
    ...(role === "ingest" ? [{ signature: [] }] : []),
  ];
  const response = {
    ...refusals,
    500: problem("The service failed; its log has the cause"),
    ...(schema.response as object),
  };
  return { url, schema: { ...schema, response, tags: [role], security: isPublic ? [] : credentials } };
};

/** The text of openapi.yaml, from the schemas of the real routes. */
export async function describeApi(): Promise<string> {
  const store = new Windows(NO_STORE, { channelCapacity: 1, maxBytes: 1, ttlMs: 1 });
  const app = await buildApp({
    store,
    access: { tokens: [], isLoopback: true },
    metrics: new Metrics(),
    logger: pino({ level: "silent" }),
    beforeRoutes: async (fastify) => {
      await fastify.register(swagger, {
        transform: addAccess,
        openapi: {
          openapi: "3.1.0",
          info: { title: "Channel Context Window", version, description: `${description}. Routes are tagged by role.` },
          servers: [{ url: "http://127.0.0.1:8080" }],
          components: {
            securitySchemes: {
              token: { type: "http", scheme: "bearer", description: "Needed once the service has tokens" },
              signature: {
                type: "apiKey",
                in: "header",
                name: "X-Qhorus-Signature",
                description: "The hex HMAC-SHA256 of the body, keyed with CCW_WEBHOOK_SECRET",
              },
            },
          },
        },
      });
    },
  });
  await app.ready();
  const document = app.swagger() as { paths: Record<string, Record<string, Operation>>; components: object };
  await Promise.all([app.close(), store.close()]);

  for (const { requestBody } of Object.values(document.paths).flatMap((methods) => Object.values(methods))) {
    const schema = requestBody?.content["application/json"]?.schema;
    // The service reads no body as an empty object.
    if (requestBody && schema?.title && !schema.required?.length) requestBody.required = false;
  }
  const schemas: Record<string, unknown> = {};
  const paths = withReferences(document.paths, schemas);
  const yaml = stringify(
    { ...document, paths, components: { ...document.components, schemas } },
    { lineWidth: 0, aliasDuplicateObjects: false },
  );
  return `# Generated from the route schemas by \`npm run openapi\`.\n${yaml}`;
}

/** Moves each titled schema into `named`, so that generated clients get one type for it. */
function withReferences(node: unknown, named: Record<string, unknown>): unknown {
  if (Array.isArray(node)) return node.map((item) => withReferences(item, named));
  if (typeof node !== "object" || node === null) return node;
  const copy = Object.fromEntries(Object.entries(node).map(([key, value]) => [key, withReferences(value, named)]));
  if (copy.type !== "object" || typeof copy.title !== "string") return copy;
  const properties = Object.entries(copy.properties ?? {}).map(([key, field]) => [key, withDefaultInWords(field)]);
  // The plugin moves a request body's examples out of its schema.
  named[copy.title] = { ...copy, properties: Object.fromEntries(properties), examples: EXAMPLES.get(copy.title) };
  return { $ref: `#/components/schemas/${copy.title}` };
}

/** Generators take a field that has a `default` for one that is always there, and make callers give it. */
function withDefaultInWords({ default: fallback, ...field }: { default?: unknown; description?: string }): object {
  if (fallback === undefined) return field;
  return { ...field, description: [field.description, `Default: ${fallback}`].filter(Boolean).join(". ") };
}
