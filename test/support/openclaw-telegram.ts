import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

/** A person's id is also that of their private chats. Groups have negative ids. */
export const OWNER = 77;
/** May write to the bots, and is no owner. */
export const GUEST = 88;

interface Call {
  chat_id?: number | string;
  message_id?: number;
  offset?: number;
}

/** Telegram's Bot API on loopback, with a bot for each agent. Like the real one, it passes nothing from bot to bot. */
export class Telegram {
  /** The body of each call by which a bot wrote or edited a message. */
  readonly written: string[] = [];
  /** The agents whose bots have asked for updates. */
  readonly listening = new Set<string>();
  readonly #agentIds: string[];
  readonly #updates: { agentId: string; update_id: number; message: object }[] = [];
  #lastId = 0;
  readonly #server = createServer(async (request, response) => {
    const [, botId, method = ""] = /^\/bot(\d+)\D[^/]*\/(\w+)/.exec(request.url ?? "") ?? [];
    const result = await this.#answer(Number(botId), method, await text(request));
    response.setHeader("content-type", "application/json").end(JSON.stringify({ ok: true, result }));
  });

  constructor(agentIds: string[]) {
    this.#agentIds = agentIds;
  }

  /** Gives the part of OpenClaw's configuration that connects the bots. */
  async listen(): Promise<object> {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    const apiRoot = `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
    const access = { dmPolicy: "allowlist", allowFrom: [OWNER, GUEST].map(String), groupPolicy: "open" };
    const accounts = this.#agentIds.map((agentId, index) => [
      agentId,
      { ...access, apiRoot, botToken: `${index + 1}:unused`, groups: { "*": { requireMention: false } } },
    ]);
    return {
      commands: { ownerAllowFrom: [`telegram:${OWNER}`] },
      channels: { telegram: { apiRoot, defaultAccount: this.#agentIds[0], accounts: Object.fromEntries(accounts) } },
      bindings: this.#agentIds.map((agentId) => ({ agentId, match: { channel: "telegram", accountId: agentId } })),
    };
  }

  /** A person writes in their private chat, or the owner in a group, and this agent's bot gets it. */
  deliver(agentId: string, chatId: number, words: string): void {
    const from = { id: chatId > 0 ? chatId : OWNER, is_bot: false, first_name: "Someone" };
    const message = { ...this.#message({ chat_id: chatId }), from, text: words };
    this.#updates.push({ agentId, update_id: ++this.#lastId, message });
  }

  close(): void {
    this.#server.close().closeAllConnections();
  }

  async #answer(botId: number, method: string, body: string): Promise<unknown> {
    const agentId = this.#agentIds[botId - 1] ?? "";
    const call: Call = body.startsWith("{") ? JSON.parse(body) : {};
    if (method === "getMe") return { id: botId, is_bot: true, first_name: agentId, username: `agent${botId}_bot` };
    if (method === "getChat") return this.#message(call).chat;
    if (method === "getUpdates") {
      this.listening.add(agentId);
      await sleep(200);
      return this.#updates.filter((update) => update.agentId === agentId && update.update_id >= (call.offset ?? 0));
    }
    if (!/^(send|edit)\w*Message/.test(method)) return true;
    this.written.push(body);
    return this.#message(call);
  }

  #message({ chat_id, message_id = ++this.#lastId }: Call) {
    const id = Number(chat_id);
    const chat = id < 0 ? { id, type: "supergroup", title: "Household" } : { id, type: "private" };
    return { message_id, chat, date: Math.floor(Date.now() / 1000) };
  }
}
