import type { IncomingHttpHeaders } from "node:http";
import { createRequire } from "node:module";
import { createMcpHandler, fromJsonSchema, type jsonSchemaValidator, McpServer } from "@modelcontextprotocol/server";
import type { ToolBackend } from "./tool.ts";
import { TOOLS } from "./tools.ts";

const { name, version } = createRequire(import.meta.url)("../../package.json");

const WHEN_TO_READ =
  "You share channels with other agents. Unless a <channel-context> block has brought you their news, " +
  "call channel_read before you act: a warning or a request may be waiting.";

/** Without it, Claude Code shows the model only the tools' names. */
const ALWAYS_LOADED = { "anthropic/alwaysLoad": true };

/** The tools check their own arguments, so that a model gets the same advice in every host. */
const UNCHECKED: jsonSchemaValidator = {
  getValidator: () => (data) => ({ valid: true, data: data as never, errorMessage: undefined }),
};

/** Answers one request of MCP's Streamable HTTP. Nothing outlives it, so any replica can take the next. */
export function answerMcp(headers: IncomingHttpHeaders, parsedBody: unknown, server: McpServer): Promise<Response> {
  const handler = createMcpHandler(() => server, { maxSubscriptions: 0, keepAliveMs: 0 });
  // The SDK reads only the headers of a request whose body is already parsed.
  const request = new Request("http://localhost/", { method: "POST", headers: headers as Record<string, string> });
  return handler.fetch(request, { parsedBody });
}

/** `teamLine` says who the agent is and when to post. Hosts give it to the model with the server's instructions. */
export function mcpServer(backend: ToolBackend, teamLine?: string): McpServer {
  const instructions = [teamLine, WHEN_TO_READ].filter(Boolean).join("\n");
  const server = new McpServer({ name, version }, { instructions, capabilities: { tools: { listChanged: false } } });
  for (const { name, title, description, parameters, readOnly, run } of TOOLS) {
    const inputSchema = fromJsonSchema(parameters, UNCHECKED);
    const annotations = { readOnlyHint: readOnly, destructiveHint: false, openWorldHint: false };
    server.registerTool(name, { title, description, inputSchema, annotations, _meta: ALWAYS_LOADED }, async (args) => {
      const { text, isError } = await run(args, { backend });
      return { content: [{ type: "text", text }], isError };
    });
  }
  return server;
}
