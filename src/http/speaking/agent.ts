import type { FastifyRequest } from "fastify";
import { search } from "../../briefing/search.ts";
import { parseIds } from "../../protocol/ids.ts";
import { invalidField, Refusal } from "../../protocol/problem.ts";
import type { PostRequest, PostResult, SearchRequest, SearchResult } from "../../protocol/types.ts";
import { normalise } from "../../window/normalise.ts";
import { composePost } from "../../window/posting.ts";
import type { Effort, Outcome } from "../../window/store.ts";
import { agentIdOf } from "../access/gate.ts";
import { hasRole } from "../access/policy.ts";
import type { Metrics } from "../metrics.ts";
import type { ReadQueue } from "../queue/read-queue.ts";
import { channelToPostTo, findSender, oneChannel } from "./names.ts";

/** Searches and posts as the agent in a request's path, for the routes and for MCP alike. */
export function speakingAgent(request: FastifyRequest, queue: ReadQueue, metrics: Metrics) {
  const agentId = agentIdOf(request);
  const { window } = request.caller;
  const viewOf = (channelIds: string[] | null | undefined, effort: Effort) =>
    window.view(agentId, { ...effort, channelIds: channelIds ? parseIds(channelIds, "channelIds") : undefined });

  return {
    async search({ channelId, channelIds, senderId, ...wanted }: SearchRequest): Promise<SearchResult> {
      if (wanted.offset && !wanted.windowSeq)
        throw invalidField("offset", "is only for reading one message by its number");
      return queue.run("briefing", request, async (effort) => {
        const view = await viewOf(channelIds, effort);
        const searched = typeof channelId === "string" ? oneChannel(view, channelId) : view;
        const sender = typeof senderId === "string" ? findSender(searched, senderId) : undefined;
        return search(searched, { ...wanted, senderId: sender, agentId, now: Date.now() });
      });
    },

    async post(post: PostRequest): Promise<PostResult> {
      if (!hasRole(request.caller, "agent")) throw new Refusal("wrong_role", "posting needs a token of the role agent");
      const view = await queue.run("post", request, (effort) => viewOf(post.channelIds, effort));
      const channelId = typeof post.channelId === "string" ? channelToPostTo(view, post.channelId) : undefined;
      const warnings: string[] = [];
      const warn = (warning: string) => void warnings.push(warning);
      const message = normalise(composePost(agentId, { ...post, channelId }, view, warn), warn);
      if (message.truncated) warn("content was too long, and was cut");
      const { accepted, duplicates, outcomes } = await window.append([message]);
      metrics.countMessages(accepted, duplicates, 0);
      const [{ windowSeq, warnings: storeWarnings }] = outcomes as [Outcome];
      warnings.push(...storeWarnings);
      return { windowSeq, warnings: warnings.length > 0 ? warnings : undefined };
    },
  };
}
