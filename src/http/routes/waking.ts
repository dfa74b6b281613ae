import { parseChannelIds, parseId } from "../../protocol/ids.ts";
import { AgentPath, Wake, WakeRequest } from "../../protocol/schemas.ts";
import { agentIdOf } from "../access/gate.ts";
import { parseJsonBody } from "../body/receive.ts";
import type { Metrics } from "../metrics.ts";
import type { WaitingRoom } from "../waiting/waiting-room.ts";
import { type App, json, noContent, REFUSALS } from "./describe.ts";

export function wakingRoutes(app: App, waiting: WaitingRoom, metrics: Metrics): void {
  app.post(
    "/channel-context/:agentId/wake",
    {
      config: { role: "reader" },
      schema: {
        operationId: "wake",
        summary: "Wait for a reason to run the agent",
        description: "One caller gets each reason. It is given again if no confirmed turn shows its message.",
        params: AgentPath,
        body: WakeRequest,
        response: { 200: json("Run the agent on this text", Wake), 204: noContent("No reason came"), ...REFUSALS },
      },
      preValidation: parseJsonBody,
    },
    async (request, reply) => {
      const { caller, body } = request;
      parseId(body.session, "session");
      const channelIds = parseChannelIds(body.channelIds);
      const agentId = agentIdOf(request);
      const { wake, isWithheld } = await waiting.wait(request, `wake ${agentId}`, body.waitMs ?? 0, async () => {
        const claim = await caller.window.claimWake(agentId, channelIds);
        return { ...claim, answer: claim, hasNews: claim.wake !== undefined };
      });
      if (wake || isWithheld) metrics.countWake(wake ? "given" : "withheld");
      return wake ?? reply.code(204).send();
    },
  );
}
