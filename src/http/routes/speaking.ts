import { Type } from "@sinclair/typebox";
import type { FastifyRequest } from "fastify";
import { Refusal } from "../../protocol/problem.ts";
import { AgentPath, PostRequest, PostResult, SearchRequest, SearchResult } from "../../protocol/schemas.ts";
import { parseJsonBody } from "../body/receive.ts";
import type { Metrics } from "../metrics.ts";
import { Abandoned, type ReadQueue } from "../read-queue.ts";
import { speakingAgent } from "../speaking-agent.ts";
import { type App, answer, json, noContent, REFUSALS } from "./describe.ts";

const JsonRpc = Type.Object({}, { description: "One JSON-RPC message" });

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
        description: "Streamable HTTP without sessions, so GET gets 405. Posting needs the role agent.",
        params: AgentPath,
        body: JsonRpc,
        response: {
          200: answer("The answer", { "application/json": JsonRpc, "text/event-stream": Type.String() }),
          202: noContent("A notification was taken"),
          ...REFUSALS,
        },
      },
      preValidation: parseJsonBody,
    },
    async (request, reply) => {
      // A service that no MCP host uses is spared the SDK's memory and start-up time.
      const { answerMcp } = await import("../../tools/mcp-server.ts");
      const agent = speakingAgent(request, queue, metrics);
      const response = await answerMcp(request.headers, request.body, {
        search: (query) => agent.search(query).catch(logFault(request)),
        post: (post) => agent.post(post).catch(logFault(request)),
      });
      const contentType = response.headers.get("content-type") ?? "text/plain";
      reply.code(response.status).type(contentType);
      return response.text();
    },
  );

  app.get(
    "/channel-context/:agentId/mcp",
    { config: { role: "reader" }, schema: { hide: true } },
    (_request, reply) => {
      reply.header("allow", "POST");
      throw new Refusal("method_not_allowed", "this MCP server keeps no sessions and opens no streams; use POST");
    },
  );
}

/** A tool turns every error into a result, so a fault of the service would otherwise leave no trace. */
function logFault(request: FastifyRequest) {
  return (error: unknown): never => {
    if (!(error instanceof Refusal || error instanceof Abandoned)) request.log.error({ err: error }, "a tool failed");
    throw error;
  };
}
