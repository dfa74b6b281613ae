import { brief } from "../../../briefing/brief.ts";
import type { ChannelClient } from "../../../client/client.ts";
import { progressOf } from "../../../protocol/cursor.ts";
import { canonicalId } from "../../../protocol/ids.ts";
import { LIMITS } from "../../../protocol/limits.ts";
import { Cursors } from "./cursors.ts";
import type { HostLogger, PromptEvent, PromptHook, TurnContext } from "./host.ts";
import type { PluginSettings } from "./settings.ts";

export interface PromptHookParts {
  /** Its timeout is the hook's deadline. */
  client: Pick<ChannelClient, "getContext">;
  settings: Pick<PluginSettings, "maxChars" | "mode" | "placement" | "skipSessions">;
  logger: HostLogger;
  clock?: () => number;
}

/** The `before_prompt_build` handler. It never throws: whatever goes wrong, the turn goes on without a briefing. */
export function createPromptHook({ client, settings, logger, clock = Date.now }: PromptHookParts): PromptHook {
  const cursors = new Cursors();
  const associated = new Set<string>();
  const skipped = settings.skipSessions.map(globPattern);
  const recap = settings.mode === "recap";

  async function briefingText(agentId: string, event: PromptEvent, context: TurnContext): Promise<string | undefined> {
    const attempt = cursors.begin(agentId, context, event.messages?.length === 0);
    const { cursor, owesRestartNotice, seenChannelIds } = attempt.from;
    // The whole window in both modes: a request's closing message may lie before the cursor.
    const window = await client.getContext(agentId, { limit: LIMITS.replyMessages.max });

    if (!window.agentHasAssociation) {
      if (associated.delete(agentId))
        logger.warn(`${agentId} no longer has channels; after a restart, provision it again`);
      return undefined;
    }
    associated.add(agentId);
    if (!recap && progressOf(window, cursor).reset) {
      attempt.advance({ cursor: { since: 0, epoch: window.epoch }, owesRestartNotice: true });
      logger.debug?.(`skipped a turn of ${agentId}: the service restarted`);
      return undefined;
    }
    const prompt = [event.currentUserMessage, event.prompt].find((text) => typeof text === "string");
    const options = { agentId, cursor, prompt, recap, maxChars: settings.maxChars, restarted: owesRestartNotice };
    const { text, since, epoch } = brief(window, { ...options, seenChannelIds, now: clock() });
    // A busy gateway can give up before our own deadline fires, and the cursor must not pass what nobody saw.
    context.hookInvocation?.assertActive();
    const channelIds = new Set(window.messages.map((message) => message.channelId));
    attempt.advance({ cursor: { since, epoch }, owesRestartNotice: false, seenChannelIds: channelIds });
    return text;
  }

  return async (event, context) => {
    try {
      const agentId = canonicalId(context?.agentId ?? "");
      if (!context || agentId === "" || skipped.some((pattern) => pattern.test(context.sessionKey ?? ""))) {
        logger.debug?.(`skipped a turn: ${agentId ? "its session matches skipSessions" : "it has no agentId"}`);
        return undefined;
      }
      const text = await briefingText(agentId, event ?? {}, context);
      if (!text) return undefined;
      return settings.placement === "system" ? { appendSystemContext: text } : { prependContext: text };
    } catch (error) {
      logger.warn(`no briefing for ${context?.agentId} this turn: ${error instanceof Error ? error.message : error}`);
      return undefined;
    }
  };
}

// OpenClaw lower-cases session keys, so a glob matches in any case.
function globPattern(glob: string): RegExp {
  const literal = (text: string) => text.replace(/[.+^${}()|[\]\\]/g, "\\$&").replaceAll("?", ".");
  return new RegExp(`^${glob.split(/\*+/).map(literal).join(".*")}$`, "is");
}
