import type { FastifyRequest } from "fastify";
import { search } from "../briefing/search.ts";
import { teamLineOf } from "../briefing/text/team.ts";
import { parseIds } from "../protocol/ids.ts";
import { LIMITS } from "../protocol/limits.ts";
import { invalidField, Refusal } from "../protocol/problem.ts";
import type { PostRequest, PostResult, SearchRequest, SearchResult } from "../protocol/types.ts";
import type { Outcome } from "../window/admission.ts";
import { normalise } from "../window/normalise.ts";
import { channelToPostTo, findSender, oneChannel } from "../window/speaking/names.ts";
import { composePost } from "../window/speaking/posting.ts";
import { agentIdOf } from "./access/gate.ts";
import { hasRole } from "./access/policy.ts";
import type { Metrics } from "./metrics.ts";
import type { ReadQueue } from "./read-queue.ts";

/** Searches and posts as the agent in a request's path, for the routes and for MCP alike. */
export function speakingAgent(request: FastifyRequest, queue: ReadQueue, metrics: Metrics) {
  const agentId = agentIdOf(request);
  const { window } = request.caller;
  const viewOf = (channelIds: string[] | null | undefined, withMembers = false) =>
    window.view(agentId, { withMembers, channelIds: channelIds ? parseIds(channelIds, "channelIds") : undefined });

  return {
    async search({ channelId, channelIds, senderId, ...wanted }: SearchRequest): Promise<SearchResult> {
      if (wanted.offset && !wanted.windowSeq)
        throw invalidField("offset", "is only for reading one message by its number");
      const meaning = await request.server.understand(wanted.query ?? "");
      return queue.run(request, async () => {
        const view = await viewOf(channelIds);
        const searched = typeof channelId === "string" ? oneChannel(view, channelId) : view;
        const sender = typeof senderId === "string" ? findSender(searched, senderId) : undefined;
        return search(searched, { ...wanted, senderId: sender, agentId, meaning, now: Date.now() });
      });
    },

    async teamLine(): Promise<string | undefined> {
      if (!hasRole(request.caller, "agent")) return undefined;
      return teamLineOf(await viewOf(undefined, true), agentId, LIMITS.briefingChars.default, Date.now());
    },

    async post(post: PostRequest): Promise<PostResult> {
      if (!hasRole(request.caller, "agent")) throw new Refusal("wrong_role", "posting needs a token of the role agent");
      const view = await viewOf(post.channelIds, true);
      const channelId = typeof post.channelId === "string" ? channelToPostTo(view, post.channelId) : undefined;
      const warnings: string[] = [];
      const warn = (warning: string) => void warnings.push(warning);
      const composed = composePost(agentId, { ...post, channelId }, view, warn);
      const message = normalise(composed.event, warn);
      if (message.truncated) warn("content was too long, and was cut");
      const { accepted, duplicates, outcomes } = await window.append([message]);
      metrics.countMessages(accepted, duplicates, 0);
      const [{ windowSeq, warnings: storeWarnings }] = outcomes as [Outcome];
      warnings.push(...storeWarnings);
      return { windowSeq, request: composed.request, warnings: warnings.length > 0 ? warnings : undefined };
    },
  };
}
