import { LIMITS } from "../../protocol/limits.ts";
import { tagsOn } from "../../protocol/speaking.ts";
import type { ChannelReport } from "../../protocol/types.ts";
import { EVERY_TARGET, isVisible } from "../../protocol/visibility.ts";
import { bareName } from "../../requests/addressing.ts";
import { listAssociations } from "../lists.ts";
import type { TenantState } from "../state/state.ts";
import { folded } from "./spelling.ts";
import { heldOn, peopleOn } from "./survey.ts";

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

/** The targets on a channel that reach none of its readers, newest first. */
export function strayTargetsOn(state: TenantState, channelId: string): StrayTarget[] {
  const targets = new Map<string, StrayTarget>();
  for (const { target, windowSeq } of heldOn(state, channelId)) {
    if (target === undefined) continue;
    const found = targets.get(target) ?? { target, count: 0, windowSeq, nearReader: null };
    found.count++;
    targets.set(target, found);
  }
  if (targets.size === 0) return [];
  const { items, next } = listAssociations(state, { channelId, limit: LIMITS.pageItems.max });
  // The one that is meant may be among the readers that were not listed.
  if (next !== null || items.length === 0) return [];
  const readers = items.map((agent) => ({ agentId: agent.agentId, tags: tagsOn(agent, channelId) }));
  const people = peopleOn(state, channelId);
  const checked = [...targets.values()].slice(0, TARGETS_CHECKED).filter(({ target }) => !people.has(bareName(target)));
  return checked.flatMap((found) => asStray(found, readers) ?? []).slice(0, TARGETS_NAMED);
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
