import type { ChannelClient } from "../../../client/client.ts";
import { ChannelClientError, HttpError } from "../../../client/errors.ts";
import { canonicalId } from "../../../protocol/ids.ts";
import { chatChannel, isChatChannel, mayPost } from "../../../protocol/speaking.ts";
import type { Association } from "../../../protocol/types.ts";
import { connect } from "../../../terminal/connection.ts";
import { orDenial } from "../../../terminal/denial.ts";
import { givenToken } from "../../../terminal/environment.ts";
import { type Finding, fault, ok, skipped, warning } from "../../../terminal/finding.ts";
import { shellWord } from "../../../terminal/output.ts";
import { isGlob, matchesAny } from "../plugin/globs.ts";
import { type PluginSettings, replyChannelOf } from "../plugin/settings.ts";
import { ENTRY_PATH } from "./config.ts";
import { postingDenial, remedyForDenial } from "./roles.ts";

/** The links from an agent's words to a channel: the token's role, the tag, and each shared chat's channel. */
export async function* checkSpeaking(
  url: string,
  agentIds: string[],
  settings: PluginSettings,
): AsyncGenerator<Finding> {
  if (settings.local && settings.shareChats.length > 0) {
    const fix = `openclaw config set ${ENTRY_PATH}.config.local false`;
    yield fault("chat", "shareChats is set, but with local a shared chat gets no briefing", fix);
  }
  const client = connect({ url });
  try {
    for (const agentId of agentIds) yield* checkAgent(client, agentId, settings);
  } catch (error) {
    if (!(error instanceof ChannelClientError)) throw error;
    yield skipped("posting", "the service did not answer");
  }
}

async function* checkAgent(client: ChannelClient, agentId: string, settings: PluginSettings): AsyncGenerator<Finding> {
  const replyChannel = replyChannelOf(settings, agentId);
  const shares = replyChannel !== undefined || settings.shareChats.length > 0;
  const association = await orDenial(() => client.getAssociation(agentId));
  if (association instanceof HttpError) {
    // A token that cannot read associations may well be the plugin's own.
    if (givenToken() && association.status !== 401)
      yield checkRole(await postingDenial(client, agentId), agentId, shares);
    return yield skipped("posting", `seeing where ${agentId} may post needs an admin or provisioner token`);
  }
  yield* checkChats(agentId, association, settings.shareChats);
  if (replyChannel !== undefined) yield checkReplies(agentId, association, canonicalId(replyChannel));
  const open = association?.channelIds.filter((id) => mayPost(association, id) && !isChatChannel(id)) ?? [];
  if (open.length > 0) yield ok("posting", `${agentId} may post on ${open.join(", ")}`);
  else if (association) yield skipped("posting", `${agentId} only reads; to let it post: ${grant(agentId, "CHANNEL")}`);
}

function checkRole(denial: HttpError | undefined, agentId: string, isNeeded: boolean): Finding {
  if (!denial) return ok("role", `the token in CCW_TOKEN may post as ${agentId}`);
  const detail = `with the token in CCW_TOKEN the plugin cannot post as ${agentId}`;
  return (isNeeded ? fault : warning)("role", detail, `${remedyForDenial(denial, agentId)}, then: ccw openclaw setup`);
}

function* checkChats(agentId: string, association: Association | null, shareChats: string[]): Generator<Finding> {
  const held = association?.channelIds.filter(isChatChannel) ?? [];
  for (const pattern of shareChats) {
    const channelIds = isGlob(pattern)
      ? held.filter((id) => matchesAny([chatChannel(pattern)], id))
      : [chatChannel(pattern)];
    if (channelIds.length === 0) {
      const detail = `shareChats has ${pattern}, but ${agentId} has the channel of no such chat`;
      yield warning("chat", detail, "ccw openclaw setup --share-chat ID");
    }
    for (const channelId of channelIds) {
      const lack = held.includes(channelId) ? "lacks can:post on" : "is not associated with";
      if (mayPost(association, channelId)) yield ok("chat", `${agentId} reads and posts on ${channelId}`);
      else yield fault("chat", `${agentId} ${lack} the shared chat's channel ${channelId}`, grant(agentId, channelId));
    }
  }
}

function checkReplies(agentId: string, association: Association | null, channelId: string): Finding {
  if (isChatChannel(channelId)) {
    const detail = `shareReplies names ${channelId}, where a group would learn what ${agentId} says in private`;
    return fault("replies", detail, `name another channel in ${ENTRY_PATH}.config.shareReplies`);
  }
  if (mayPost(association, channelId)) return ok("replies", `the answers of ${agentId} go to ${channelId}`);
  return fault(
    "replies",
    `shareReplies names ${channelId}, where ${agentId} lacks can:post`,
    grant(agentId, channelId),
  );
}

function grant(agentId: string, channelId: string): string {
  return `ccw associate ${shellWord(agentId)} ${shellWord(channelId)} --post`;
}
