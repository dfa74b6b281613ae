import type { ChannelClient } from "../../../client/client.ts";
import { HttpError } from "../../../client/errors.ts";
import { orDenial } from "../../../terminal/denial.ts";

/** Why the client's token may not post as this agent, if so. The trial is confined to no channel, so it stores nothing. */
export async function postingDenial(client: ChannelClient, agentId: string): Promise<HttpError | undefined> {
  try {
    const outcome = await orDenial(() => client.post(agentId, { content: "Trying the token.", channelIds: [] }));
    return outcome instanceof HttpError ? outcome : undefined;
  } catch (error) {
    if (error instanceof HttpError && error.code === "cannot_post") return undefined;
    throw error;
  }
}

export function remedyForDenial({ code }: HttpError, agentId: string): string {
  if (code === "wrong_agent") return `add ${agentId} to the token's "agents" in the service's CCW_TOKENS_FILE`;
  return "set CCW_TOKEN to a token with the role agent";
}
