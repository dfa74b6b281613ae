import { LIMITS } from "../../protocol/limits.ts";
import { tagsOn } from "../../protocol/speaking.ts";
import type { ChannelReport, WindowMessage } from "../../protocol/types.ts";
import { EVERY_TARGET, isVisible } from "../../protocol/visibility.ts";
import { bareName } from "../../requests/addressing.ts";
import type { TenantWindow } from "../tenant-window.ts";
import { folded } from "./spelling.ts";
import { peopleOn } from "./survey.ts";

type StrayTarget = ChannelReport["strayTargets"][number];

interface Grant {
  agentId: string;
  tags: string[];
}

const TARGETS_NAMED = 5;
/** Each is compared with every reader. */
const TARGETS_CHECKED = 100;
/** No id is empty. A sender sees its own message, which does not make it the one that was meant. */
const NO_SENDER = "";

/** For each channel among these messages, which come newest first, the targets that reach none of its readers. */
export async function* strayTargetsOf(
  window: TenantWindow,
  messages: readonly WindowMessage[],
): AsyncGenerator<[string, StrayTarget[]]> {
  for (const [channelId, targets] of targetsByChannel(messages)) {
    const { items, next } = await window.listAssociations({ channelId, limit: LIMITS.pageItems.max });
    // The one that is meant may be among the readers that were not listed.
    if (next !== null || items.length === 0) continue;
    const readers = items.map((agent) => ({ agentId: agent.agentId, tags: tagsOn(agent, channelId) }));
    const strays = [...targets.values()].slice(0, TARGETS_CHECKED).flatMap((found) => asStray(found, readers) ?? []);
    const people = strays.length > 0 ? await peopleOn(window, channelId) : new Set();
    yield [channelId, strays.filter(({ target }) => !people.has(bareName(target))).slice(0, TARGETS_NAMED)];
  }
}

function targetsByChannel(messages: readonly WindowMessage[]): Map<string, Map<string, StrayTarget>> {
  const channels = new Map<string, Map<string, StrayTarget>>();
  for (const { channelId, target, windowSeq } of messages) {
    if (target === undefined) continue;
    const targets = channels.get(channelId) ?? new Map<string, StrayTarget>();
    const found = targets.get(target) ?? { target, count: 0, windowSeq, nearReader: null };
    found.count++;
    channels.set(channelId, targets.set(target, found));
  }
  return channels;
}

function asStray(found: StrayTarget, readers: Grant[]): StrayTarget | undefined {
  const sees = ({ agentId, tags }: Grant) => isVisible({ ...found, senderId: NO_SENDER }, agentId, tags);
  const isMeant = ({ agentId, tags }: Grant) => sees({ agentId, tags: tags.filter((tag) => tag !== EVERY_TARGET) });
  if (readers.some(isMeant)) return undefined;
  const wanted = gist(found.target);
  for (const { agentId, tags } of readers.filter((reader) => !sees(reader))) {
    const spelling = [agentId, ...tags].find((name) => gist(name) === wanted);
    if (spelling !== undefined) return { ...found, nearReader: { agentId, spelling } };
  }
  // A reader of every target may be the one that is meant, unless another is spelt nearly so.
  return readers.some(sees) ? undefined : found;
}

/** Makes `Buyer`, `role:buyer` and `buyer` alike. */
function gist(target: string): string {
  return folded(target)
    .replace(/^(instance|role|capability):/, "")
    .replace(/[\s_-]/g, "");
}
