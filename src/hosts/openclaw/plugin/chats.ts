// A chat's id is its app and the app's own id for it, in lower case: `telegram:-100500`.
import { chatChannel } from "../../../protocol/speaking.ts";
import { matchesAny } from "./globs.ts";

/** What OpenClaw gives as the app of a run that has none. `webchat` covers its HTTP API, command line and own page. */
const NO_APP = ["webchat", "cron", "cron-event", "exec-event", "heartbeat", "webhook", "sessions_send"];
/** The account may follow the app. */
const GROUP_SESSION = /^agent:[^:]+:([^:]+)(?::[^:]+)??:(?:group|channel|room):(.+)$/i;
const ID_PREFIX = /^(?:group|channel|room|chat|user|direct|dm|tg):/;
/** Threads that the whole group can read. Elsewhere a thread may be private, so it is a chat of its own. */
const OPEN_THREAD = /^((?:telegram|slack):[^:]+):(?:topic|thread):/;
const PHONE_NUMBER = /^(whatsapp|signal|imessage|sms):\+?([\d -]+)$/;

export function isChatApp(app: string | undefined): app is string {
  return app !== undefined && !NO_APP.includes(app);
}

/** Apps and people spell an id in several ways: `-100500`, `telegram:-100500`, `channel:123`, `+1 555 0100`. */
export function chatAt(app: string, spelling: string | number): string {
  const prefix = `${app}:`.toLowerCase();
  const id = String(spelling).trim().toLowerCase();
  const chat = prefix + (id.startsWith(prefix) ? id.slice(prefix.length) : id).replace(ID_PREFIX, "");
  return chat.replace(PHONE_NUMBER, (_, phoneApp, digits) => `${phoneApp}:+${digits.replace(/\D/g, "")}`);
}

export function groupOfSession(sessionKey: string): string | undefined {
  const [, app, id] = GROUP_SESSION.exec(sessionKey) ?? [];
  return app && `${app}:${id}`.toLowerCase();
}

export function withoutOpenThread(chat: string): string {
  return OPEN_THREAD.exec(chat)?.[1] ?? chat;
}

/** Only Telegram's ids tell: those of groups are negative. */
export function isGroupById(chat: string): boolean | undefined {
  return chat.startsWith("telegram:") ? chat.startsWith("telegram:-") : undefined;
}

/** The channel of a chat, if it is a group that `shareChats` covers. */
export function sharedChannelOf(chat: string, sessionKey: string, shareChats: string[]): string | undefined {
  const group = withoutOpenThread(chat);
  const sessionGroup = withoutOpenThread(groupOfSession(sessionKey) ?? "");
  for (const id of [group, chat]) {
    const named = shareChats.find((entry) => entry.toLowerCase() === id);
    // A pattern such as `telegram:*` also fits private chats.
    const isGroup = group === sessionGroup || (isGroupById(id) ?? named !== undefined);
    if (isGroup && matchesAny(shareChats, id)) return chatChannel(named ?? id);
  }
  return undefined;
}
