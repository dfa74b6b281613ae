import type { IncomingHttpHeaders } from "node:http";
import { createRequire } from "node:module";
import { createMcpHandler, fromJsonSchema, type jsonSchemaValidator, McpServer } from "@modelcontextprotocol/server";
import type { ToolBackend } from "./tool.ts";
import { TOOLS } from "./tools.ts";

const { name, version } = createRequire(import.meta.url)("../../package.json");

/** The tools check their own arguments, so that a model gets the same advice in every host. */
const UNCHECKED: jsonSchemaValidator = {
  getValidator: () => (data) => ({ valid: true, data: data as never, errorMessage: undefined }),
};

/** Answers one request of MCP's Streamable HTTP. Nothing outlives it, so any replica can take the next. */
export function answerMcp(headers: IncomingHttpHeaders, parsedBody: unknown, backend: ToolBackend): Promise<Response> {
  const handler = createMcpHandler(() => serverFor(backend), { maxSubscriptions: 0, keepAliveMs: 0 });
  // The SDK reads only the headers of a request whose body is already parsed.
  const request = new Request("http://localhost/", { method: "POST", headers: headers as Record<string, string> });
  return handler.fetch(request, { parsedBody });
}

function serverFor(backend: ToolBackend): McpServer {
  const server = new McpServer({ name, version }, { capabilities: { tools: { listChanged: false } } });
  for (const { name, title, description, parameters, readOnly, run } of TOOLS) {
    const inputSchema = fromJsonSchema(parameters, UNCHECKED);
    const annotations = { readOnlyHint: readOnly, destructiveHint: false };
    server.registerTool(name, { title, description, inputSchema, annotations }, async (args) => {
      const { text, isError } = await run(args, { backend });
      return { content: [{ type: "text", text }], isError };
    });
  }
  return server;
}
