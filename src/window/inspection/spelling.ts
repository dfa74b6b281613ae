import type { TenantWindow } from "../tenant-window.ts";

const AGENTS_NAMED = 5;
/** Fewer characters are part of too many ids. */
const SHORTEST_PART = 3;
const PARTS_TRIED = 3;

/** Without the differences that people overlook: case, accents and width. */
export function folded(text: string): string {
  return text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .toLowerCase();
}

/** Associated ids that hold this one, or else one of its longer words, or else its beginning. */
export async function nearAgents(window: TenantWindow, agentId: string): Promise<string[]> {
  const words = agentId.split(/[^\p{L}\p{N}]+/u).filter((word) => word.length >= SHORTEST_PART);
  const start = [...agentId].slice(0, SHORTEST_PART).join("");
  for (const search of new Set([agentId, ...words.slice(0, PARTS_TRIED), start])) {
    const { items } = await window.listAssociations({ search, limit: 100 });
    const lengthGap = (id: string) => Math.abs(id.length - agentId.length);
    const ids = items.map((item) => item.agentId).sort((a, b) => lengthGap(a) - lengthGap(b));
    if (ids.length > 0) return ids.slice(0, AGENTS_NAMED);
  }
  return [];
}
