import { Type } from "@sinclair/typebox";
import { parseId, parseOptionalId } from "../../protocol/ids.ts";
import { LIMITS } from "../../protocol/limits.ts";
import { invalidField, Refusal } from "../../protocol/problem.ts";
import { STRICT } from "../../protocol/schemas/parts.ts";
import {
  ChannelMessages,
  ChannelMessagesQuery,
  ChannelPath,
  MessagePath,
  Status,
  StatusQuery,
} from "../../protocol/schemas.ts";
import { pageOfChannel } from "../../window/inspection/channel-messages.ts";
import { statusOf } from "../../window/inspection/status.ts";
import { TOPIC } from "../../window/topics.ts";
import { refuseBody } from "../body/receive.ts";
import type { WaitingRoom } from "../waiting/waiting-room.ts";
import { type App, json, noContent, REFUSALS } from "./describe.ts";

const config = { role: "admin" } as const;

const REMOVALS = [
  {
    operationId: "unpin",
    path: "/messages/:windowSeq/pin",
    summary: "Lift anyone's pin",
    description: "The message stays for as long as an unpinned one would. A message without a pin is left as it is.",
  },
  {
    operationId: "erase",
    path: "/messages/:windowSeq",
    summary: "Erase one message",
    description: "The past turns that quote it go too. That is no loss, and agents get no notice of one.",
  },
] as const;

/** How the person whose team it is sees it and steers it. */
export function ownerRoutes(app: App, waiting: WaitingRoom): void {
  app.get(
    "/status",
    {
      config,
      schema: {
        operationId: "status",
        summary: "List the teams, the agents, the unanswered requests and the pins",
        querystring: StatusQuery,
        response: { 200: json("The status", Status), ...REFUSALS },
      },
    },
    async ({ caller, query: { channelId, limit = LIMITS.pageItems.default } }) =>
      statusOf(caller.window.rounds, limit, parseOptionalId(channelId, "channelId")),
  );

  app.get(
    "/channels/:channelId/messages",
    {
      config,
      schema: {
        operationId: "channelMessages",
        summary: "Read all of a channel, targeted messages too",
        description: "To follow it, pass the last number that you have as `after`, with `waitMs`.",
        params: ChannelPath,
        querystring: ChannelMessagesQuery,
        response: { 200: json("One page", ChannelMessages), ...REFUSALS },
      },
    },
    async (request) => {
      const { rounds } = request.caller.window;
      const channelId = parseId(request.params.channelId, "channelId");
      const { after, before, newest, limit = LIMITS.pageItems.default, waitMs = 0 } = request.query;
      if (newest && (after ?? before) !== undefined)
        throw invalidField("newest", "must not be given with after or before");
      if (after !== undefined && before !== undefined) throw invalidField("before", "must not be given with after");
      const query = newest || before ? { before, limit } : { after: after ?? 0, limit };
      return waiting.wait(request, `channel ${channelId}`, waitMs, async () => {
        const answer = await rounds.read((state) => pageOfChannel(state, channelId, query));
        return {
          answer,
          hasNews: answer.messages.length > 0,
          isAssociated: true,
          topics: [TOPIC.anyMessageOn(channelId)],
        };
      });
    },
  );

  for (const { path, ...described } of REMOVALS) {
    const response = { 204: noContent("Done"), ...REFUSALS };
    const schema = { ...described, params: MessagePath, querystring: Type.Object({}, STRICT), response };
    app.delete(path, { config, schema, preValidation: refuseBody }, async ({ caller, params }, reply) => {
      const wasHeld = await caller.window[described.operationId](params.windowSeq);
      if (!wasHeld) throw new Refusal("not_found", `no message #${params.windowSeq} is held`, { field: "windowSeq" });
      return reply.code(204).send();
    });
  }
}
