// Who may hear all of an agent's channels.
import { chatAt, withoutOpenThread } from "./chats.ts";
import type { ChatConfig } from "./host.ts";

/** OpenClaw's owners and the plugin's `trusted`, as they are written. A wildcard names nobody, to OpenClaw too. */
export function namedAsTrusted({ commands }: ChatConfig, trusted: string[]): string[] {
  const entries = [...(commands?.ownerAllowFrom ?? []), ...trusted].map((entry) => String(entry).trim());
  return entries.filter((entry) => entry !== "" && !entry.includes("*"));
}

/** The ids on an account's allow list for private chats. */
export function admittedTo({ channels }: ChatConfig, app: string, accountId = "default"): string[] {
  const shared = channels?.[app];
  const own = Object.entries(shared?.accounts ?? {}).find(([id]) => id.toLowerCase() === accountId.toLowerCase())?.[1];
  const entries = own?.allowFrom ?? own?.dm?.allowFrom ?? shared?.allowFrom ?? shared?.dm?.allowFrom ?? [];
  return [...new Set(entries.map((entry) => chatAt(app, entry)))];
}

/** The ids that are trusted in one account of an app. An entry without an app holds in each, as in OpenClaw. */
export function trustedIn(config: ChatConfig, trusted: string[], app: string, accountId?: string): string[] {
  const named = namedAsTrusted(config, trusted);
  if (named.length > 0) return named.map((entry) => chatAt(app, entry));
  const admitted = admittedTo(config, app, accountId);
  return admitted.length === 1 ? admitted.filter((id) => !/\*|:accessgroup:/.test(id)) : [];
}

export function isTrusted(config: ChatConfig, trusted: string[], id: string, accountId?: string): boolean {
  const ids = trustedIn(config, trusted, id.slice(0, id.indexOf(":")), accountId);
  return ids.includes(id) || ids.includes(withoutOpenThread(id));
}
