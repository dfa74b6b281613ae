import type { AgentGrants, ChannelSummary } from "../protocol/types.ts";

/** A page of associations ends early past this many grants, which keeps its reply to a few megabytes. */
const GRANTS_PER_PAGE = 10_000;

/** Tests ids and names against a list's `search`. */
export function searchFor(search = ""): (...names: (string | null)[]) => boolean {
  const needle = search.trim().normalize("NFC").toLowerCase();
  return (...names) => needle === "" || names.some((name) => name?.toLowerCase().includes(needle));
}

export function pageOfAssociations(matches: Matches<AgentGrants>, limit: number) {
  const grantsIn = (item: AgentGrants) => item.channelIds.length + Object.values(item.tagsByChannel).flat().length;
  return takePage(matches, limit, (item) => item.agentId, grantsIn);
}

export function pageOfChannels(matches: Matches<ChannelSummary>, limit: number) {
  return takePage(
    matches,
    limit,
    (item) => item.channelId,
    () => 0,
  );
}

type Matches<Item> = Iterable<Item> | AsyncIterable<Item>;

async function takePage<Item>(
  matches: Matches<Item>,
  limit: number,
  idOf: (item: Item) => string,
  grantsIn: (item: Item) => number,
): Promise<{ items: Item[]; next: string | null }> {
  const items: Item[] = [];
  let grants = 0;
  for await (const item of matches) {
    const last = items.at(-1);
    if (last && (items.length === limit || grants >= GRANTS_PER_PAGE)) return { items, next: idOf(last) };
    items.push(item);
    grants += grantsIn(item);
  }
  return { items, next: null };
}
