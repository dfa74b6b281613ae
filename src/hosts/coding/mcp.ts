import { McpServer } from "@modelcontextprotocol/server";
// biome-ignore lint/style/noRestrictedImports: the pattern means our own server folder
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import pRetry from "p-retry";
import { directFetch } from "../../client/direct-fetch.ts";
import { ConnectionError } from "../../client/errors.ts";
import { agentPath } from "../../client/requests.ts";
import { WHEN_TO_POST } from "../../protocol/speaking.ts";
import { connect } from "../../terminal/connection.ts";
import { givenToken } from "../../terminal/environment.ts";
import { EXIT, Failure } from "../../terminal/failure.ts";
import { mcpServer } from "../../tools/mcp-server.ts";
import { reviveService } from "../background/launch.ts";
import { HOOK_MS, type Host, SERVER } from "./adapters/host.ts";
import { type Link, type LinkOptions, linkOf, teamLinks } from "./folder/link.ts";
import { Membership } from "./hook/membership.ts";
import { serviceOf } from "./hook/service.ts";

/** In a folder that is not connected the server has no tools, so that a host neither fails nor shows them. */
export function serveTools(host: Host | undefined, options: LinkOptions): void {
  const link = host ? linkOf(host, options, process.cwd()) : onlyLink(options);
  serveStdio(() => (link ? serverFor(link) : new McpServer({ name: SERVER, version: "0" })));
}

function onlyLink(options: LinkOptions): Link | undefined {
  if (options.agent) return { agentId: process.env.CCW_AGENT?.trim() || options.agent, url: String(options.url) };
  const [link, ...others] = teamLinks(process.cwd());
  if (others.every(({ agentId }) => agentId === link?.agentId)) return link;
  throw new Failure("several hosts are agents in this folder; name one, as in: ccw mcp codex", EXIT.usage);
}

async function serverFor(link: Link): Promise<McpServer> {
  const { agentId, url } = link;
  const client = connect({ url }, { retryRateLimited: false });
  async function asMember<Reply>(request: () => Promise<Reply>): Promise<Reply> {
    // A host may run the tools while its hooks are still untrusted.
    const membership = new Membership(link, serviceOf(link, AbortSignal.timeout(HOOK_MS.service)));
    await membership.joinOnce().catch(() => {});
    // A refused connection has carried nothing, so even a post is safe to repeat.
    const isStarting = (error: Error) =>
      error instanceof ConnectionError && error.message.includes("ECONNREFUSED") && reviveService(url);
    return pRetry(request, { retries: 20, minTimeout: 250, factor: 1, shouldRetry: ({ error }) => isStarting(error) });
  }
  return mcpServer(
    {
      search: (request) => asMember(() => client.search(agentId, request)),
      post: (request) => asMember(() => client.post(agentId, request)),
    },
    (await teamLineOf(link).catch(() => undefined)) ?? `[team] You are ${agentId}. ${WHEN_TO_POST}`,
  );
}

/** Only the service knows the teammates, and its own MCP server names them without taking a turn. */
async function teamLineOf({ url, agentId }: Link): Promise<string | undefined> {
  const token = givenToken();
  const params = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: SERVER, version: "0" } };
  const reply = await directFetch(`${connect({ url }).baseUrl}${agentPath(agentId)}/mcp`, {
    method: "POST",
    headers: {
      accept: "application/json, text/event-stream",
      "content-type": "application/json",
      ...(token && { authorization: `Bearer ${token}` }),
    },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "initialize", params }),
    redirect: "manual",
    signal: AbortSignal.timeout(HOOK_MS.service),
  });
  // The reply is one line of JSON, bare or as an event's data.
  const { result } = JSON.parse(/^(?:data: )?(\{.*)/m.exec(await reply.text())?.[1] ?? "{}");
  return /^\[team\].*/m.exec(result?.instructions ?? "")?.[0];
}
