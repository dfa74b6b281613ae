import { chatChannel } from "../../../protocol/speaking.ts";
import { matchesAny } from "./globs.ts";

const GROUP_SESSION = /^agent:[^:]+:([^:]+):(?:group|channel|room):(.+)$/i;
const TARGET_KIND = /^(?:group|channel|room|chat):/;
/** Threads that the whole group can read. Elsewhere a thread may be private, so it is a conversation of its own. */
const OPEN_THREAD = /(?<=^(?:telegram|slack):[^:]+):(?:topic|thread):.*/;

/** A conversation's id is its app and the app's own id for it: `telegram:-100500`. */
export function conversationOfSession(sessionKey: string): string | undefined {
  const [, app, id] = GROUP_SESSION.exec(sessionKey) ?? [];
  return app && `${app}:${id}`.toLowerCase();
}

/** Apps spell a destination in several ways: `-100500`, `telegram:-100500`, `channel:123`. */
export function conversationAt(app: string | undefined, destination: string | undefined): string | undefined {
  if (!app || !destination) return undefined;
  const id = destination.startsWith(`${app}:`) ? destination.slice(app.length + 1) : destination;
  return `${app}:${id.replace(TARGET_KIND, "")}`.toLowerCase();
}

/** Only Telegram's ids tell: those of groups are negative. */
export function isGroupById(conversation: string): boolean | undefined {
  return conversation.startsWith("telegram:") ? conversation.startsWith("telegram:-") : undefined;
}

/** The channel of a conversation, if it is a group that `shareChats` covers. */
export function sharedChannelOf(conversation: string, sessionKey: string, shareChats: string[]): string | undefined {
  const group = conversation.replace(OPEN_THREAD, "");
  const sessionGroup = conversationOfSession(sessionKey)?.replace(OPEN_THREAD, "");
  for (const id of [group, conversation]) {
    const named = shareChats.find((entry) => entry.toLowerCase() === id);
    // A pattern such as `telegram:*` also fits private chats.
    const isGroup = group === sessionGroup || (isGroupById(id) ?? named !== undefined);
    if (isGroup && matchesAny(shareChats, id)) return chatChannel(named ?? id);
  }
  return undefined;
}
