import type { HookInput, Host } from "../adapters/host.ts";
import type { Link } from "../folder/link.ts";

/** One run of the hook in a connected folder. */
export interface HookCall {
  host: Host;
  input: HookInput;
  folder: string;
  link: Link;
  /** As the service knows it. A sub-agent has one of its own. */
  session: string;
  isSubAgent: boolean;
}

/** Counted from the start of the process, as the host counts. */
export function remainingMs(limitMs: number): number {
  return Math.max(0, Math.round(limitMs - process.uptime() * 1000));
}
