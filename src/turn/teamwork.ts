// What a session is told once about its teammates: who they are, and which of its files they have changed.
import type { Overlap } from "../briefing/text/notices.ts";
import type { Team } from "../briefing/text/team.ts";
import { LIMITS } from "../protocol/limits.ts";
import type { View } from "../protocol/view.ts";
import { digest } from "./digest.ts";

/** A session keeps so many keys of a kind, beyond those that still apply. */
const KEYS_KEPT = 200;

/** One for each channel and each teammate on it. A huge team has one for all, so any change brings the line again. */
export function teamKeys(teams: Team[]): string[] {
  const pairs = teams.flatMap(({ channelId, teammates }) =>
    ["", ...teammates.map(({ agentId }) => agentId)].map((agentId) => JSON.stringify([channelId, agentId])),
  );
  return pairs.length > KEYS_KEPT ? [digest(pairs.sort().join())] : pairs.map((pair) => digest(pair));
}

/** The files that the agent and a teammate have both changed lately. The teammate's newest change comes first. */
export function overlapsIn({ files = [] }: View, teams: Team[], now: number): Overlap[] {
  const isRecent = ({ at }: { at: number }) => now - at < LIMITS.fileMs;
  const own = new Set(files.filter(isRecent).map(({ path }) => path));
  if (own.size === 0) return [];
  const teammates = new Map(teams.flatMap((team) => team.teammates).map((each) => [each.agentId, each.files]));
  return [...teammates]
    .flatMap(([agentId, theirs]) =>
      theirs.filter((file) => own.has(file.path) && isRecent(file)).map((file) => ({ agentId, ...file })),
    )
    .sort((a, b) => b.at - a.at);
}

export const overlapKey = ({ agentId, path }: Overlap) => digest(agentId, path);

/** `current`, and the newest of the others, which a turn on other channels or a later change may need. */
export function keepKeys<Key>(earlier: readonly Key[] = [], current: readonly Key[]): Key[] | undefined {
  const isCurrent = new Set(current);
  const kept = [...earlier.filter((key) => !isCurrent.has(key)).slice(-KEYS_KEPT), ...current];
  return kept.length > 0 ? kept : undefined;
}
