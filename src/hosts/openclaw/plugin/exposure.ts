import { matchesAny } from "./globs.ts";
import type { HostLogger, RoutingConfig } from "./host.ts";

interface Exposure {
  detail: string;
  fix: string;
}

/** The settings of OpenClaw that put group chats into a session that is briefed. No pattern can tell those turns apart. */
export function groupExposures(
  { session = {}, bindings = [], agents }: RoutingConfig,
  skipSessions: string[],
): Exposure[] {
  const exposure = (setting: string, fix: string): Exposure[] => [
    {
      detail: `${setting} puts group chats into a session that is briefed, so their members can learn what it is told`,
      fix,
    },
  ];
  if (session.scope === "global") {
    if (matchesAny(skipSessions, "global")) return [];
    return exposure('session.scope "global"', "openclaw config set session.scope per-sender");
  }
  const isMainBriefed = (agentId = "main") =>
    !matchesAny(skipSessions, `agent:${agentId}:${session.mainKey ?? "main"}`);
  const agentIds = Object.keys(agents?.entries ?? { main: {} });
  const everywhere =
    session.groupScope === "main" && agentIds.some(isMainBriefed)
      ? exposure('session.groupScope "main"', "openclaw config set session.groupScope per-group")
      : [];
  const bound = bindings.flatMap((binding, index) => {
    if (binding.session?.groupScope !== "main" || !isMainBriefed(binding.agentId)) return [];
    const setting = `bindings[${index}].session.groupScope`;
    return exposure(`${setting} "main"`, `openclaw config set '${setting}' per-group`);
  });
  return [...everywhere, ...bound];
}

export function exposureReporter(skipSessions: string[], logger: HostLogger): (config: RoutingConfig) => void {
  let reported: string[] = [];
  return (config) => {
    const lines = groupExposures(config, skipSessions).map(({ detail, fix }) => `${detail}. Fix: ${fix}`);
    for (const line of lines) if (!reported.includes(line)) logger.warn(line);
    reported = lines;
  };
}
