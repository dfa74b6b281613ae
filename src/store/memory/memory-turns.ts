import type { HistoryFilter, SessionChange, TurnStore } from "../../window/turn-store.ts";
import type { Tenant } from "./tenant.ts";

export class MemoryTurns implements TurnStore {
  readonly keepsHistory: boolean;
  readonly #tenant: Tenant;

  constructor(tenant: Tenant, keepsHistory: boolean) {
    this.#tenant = tenant;
    this.keepsHistory = keepsHistory;
  }

  async session(agentId: string, sessionKey: string) {
    return this.#tenant.state.sessions.get(agentId, sessionKey);
  }

  async sessions(agentId: string) {
    return this.#tenant.state.sessions.list(agentId);
  }

  save(agentId: string, sessionKey: string, { revision, session, given, confirmedTurnId }: SessionChange) {
    return this.#tenant.write((state) => {
      const { ring, sessions, history } = state;
      const wasDeleted = (channelId: string) =>
        !given || (ring.channels.get(channelId)?.madeAt ?? Infinity) >= given.asOf;
      if (sessions.revisionOf(agentId, sessionKey) !== revision || given?.channelIds.some(wasDeleted))
        return "conflict";
      if (!sessions.put(agentId, sessionKey, session)) return "full";
      if (given) history.add(agentId, given.turn, given.channelIds, state.settle());
      if (confirmedTurnId) history.confirm(agentId, confirmedTurnId);
      sessions.trim();
      return "saved";
    });
  }

  async forget(agentId: string, sessionKey: string) {
    // Or repeated calls would pile up for as long as the disk is full.
    if (this.#tenant.state.sessions.revisionOf(agentId, sessionKey) === 0) return;
    this.#tenant.insist(({ sessions }) => sessions.forget(agentId, sessionKey));
  }

  async history(agentId: string, filter: HistoryFilter) {
    const { state } = this.#tenant;
    state.history.expire(state.settle());
    return state.history.page(agentId, filter);
  }
}
