// What an agent's teammates may learn of its doings.
import { posix } from "node:path";
import { LIMITS } from "../protocol/limits.ts";
import type { Member } from "../protocol/view.ts";
import type { TenantState } from "./state/state.ts";

/** Finer than this would cost a write with every turn, and no text shows it. */
const ACTIVITY_STEP_MS = 60_000;

export function noteActive({ agents, activities, now }: TenantState, agentId: string): void {
  const activity = activities.get(agentId);
  if (agents.get(agentId) && Math.abs(now - (activity?.lastActiveAt ?? 0)) >= ACTIVITY_STEP_MS) {
    activities.set(agentId, { ...activity, lastActiveAt: now });
  }
}

export function filesOf({ files, now }: TenantState, agentId: string): Member["files"] {
  // A time far ahead comes from a clock that was wrong.
  return files.get(agentId)?.files.filter(({ at }) => Math.abs(now - at) < LIMITS.fileMs) ?? [];
}

export function noteFiles(state: TenantState, agentId: string, given: readonly string[]): void {
  if (!state.agents.get(agentId)) return;
  const paths = new Set([...new Set(given)].slice(-LIMITS.filesPerAgent).map(canonicalPath));
  const earlier = filesOf(state, agentId).filter(({ path }) => !paths.has(path));
  const files = [...earlier, ...[...paths].map((path) => ({ path, at: state.now }))];
  state.files.set(agentId, { agentId, at: state.now, files: files.slice(-LIMITS.filesPerAgent) });
}

/** Teammates on Windows and macOS spell one path in other ways. */
function canonicalPath(path: string): string {
  return posix.normalize(path.toWellFormed().normalize("NFC").replaceAll("\\", "/"));
}
