import { Type } from "@sinclair/typebox";
import type { FastifyRequest } from "fastify";
import { Refusal } from "../../protocol/problem.ts";
import { AgentPath, PostRequest, PostResult, Problem, SearchRequest, SearchResult } from "../../protocol/schemas.ts";
import type { ToolBackend } from "../../tools/tool.ts";
import { parseJsonBody } from "../body/receive.ts";
import type { Metrics } from "../metrics.ts";
import { Abandoned, type ReadQueue } from "../read-queue.ts";
import { speakingAgent } from "../speaking-agent.ts";
import { type App, answer, json, noContent, REFUSALS } from "./describe.ts";

const JsonRpc = Type.Object({}, { additionalProperties: true, description: "One JSON-RPC message" });
const PARSE_ERROR = -32700;
/** The methods whose answer holds the server's instructions. */
const GREETINGS: unknown[] = ["initialize", "server/discover"];

export function speakingRoutes(app: App, queue: ReadQueue, metrics: Metrics): void {
  app.post(
    "/channel-context/:agentId/search",
    {
      config: { role: "reader" },
      schema: {
        operationId: "search",
        summary: "Find messages that an agent may see",
        description: "A hidden message is answered as one that does not exist. Searching moves no session.",
        params: AgentPath,
        body: SearchRequest,
        response: { 200: json("What was found", SearchResult), ...REFUSALS },
      },
      preValidation: parseJsonBody,
    },
    async (request) => speakingAgent(request, queue, metrics).search(request.body),
  );

  app.post(
    "/channel-context/:agentId/messages",
    {
      config: { role: "agent" },
      schema: {
        operationId: "post",
        summary: "Post as an agent",
        description: "The agent needs the tag can:post on the channel. The post never reaches Qhorus.",
        params: AgentPath,
        body: PostRequest,
        response: { 200: json("Stored", PostResult), ...REFUSALS },
      },
      preValidation: parseJsonBody,
    },
    (request) => speakingAgent(request, queue, metrics).post(request.body),
  );

  app.post(
    "/channel-context/:agentId/mcp",
    {
      config: { role: "reader" },
      schema: {
        operationId: "mcp",
        summary: "Use channel_read and channel_post over MCP",
        description: "Streamable HTTP without sessions, so GET and DELETE get 405. Posting needs the role agent.",
        params: AgentPath,
        body: JsonRpc,
        response: {
          200: answer("The answer", { "application/json": JsonRpc, "text/event-stream": Type.String() }),
          202: noContent("A notification was taken"),
          400: answer("Not JSON-RPC, or a bad id in the path", {
            "application/json": JsonRpc,
            "application/problem+json": Problem,
          }),
          406: json("Accept must list application/json and text/event-stream", JsonRpc),
          415: answer("The body must be application/json", {
            "application/json": JsonRpc,
            "application/problem+json": Problem,
          }),
          ...REFUSALS,
        },
      },
      preValidation: parseJsonBody,
      errorHandler(error, _request, reply) {
        if (!(error instanceof Refusal && ["invalid_json", "invalid_encoding"].includes(error.code))) throw error;
        metrics.countRefusal(error.code);
        reply.code(400).type("application/json");
        reply.send(JSON.stringify({ jsonrpc: "2.0", id: null, error: { code: PARSE_ERROR, message: error.message } }));
      },
    },
    async (request, reply) => {
      // A service that no MCP host uses is spared the SDK's memory and start-up time.
      const { answerMcp, mcpServer } = await import("../../tools/mcp-server.ts");
      const agent = speakingAgent(request, queue, metrics);
      const backend: ToolBackend = {
        search: (query) => agent.search(query).catch(logFault(request)),
        post: (post) => agent.post(post).catch(logFault(request)),
      };
      const isGreeting = "method" in request.body && GREETINGS.includes(request.body.method);
      // A host that cannot connect goes without the tools for its whole session.
      const teamLine = isGreeting
        ? await agent
            .teamLine()
            .catch(logFault(request))
            .catch(() => undefined)
        : undefined;
      const response = await answerMcp(request.headers, request.body, mcpServer(backend, teamLine));
      const contentType = response.headers.get("content-type") ?? "text/plain";
      reply.code(response.status).type(contentType);
      return response.text();
    },
  );

  app.route({
    method: ["GET", "DELETE"],
    url: "/channel-context/:agentId/mcp",
    config: { role: "reader" },
    schema: { hide: true },
    handler(_request, reply) {
      reply.header("allow", "POST");
      throw new Refusal("method_not_allowed", "this MCP server keeps no sessions and opens no streams; use POST");
    },
  });
}

/** A tool turns every error into a result, so a fault of the service would otherwise leave no trace. */
function logFault(request: FastifyRequest) {
  return (error: unknown): never => {
    if (!(error instanceof Refusal || error instanceof Abandoned)) request.log.error({ err: error }, "a tool failed");
    throw error;
  };
}
