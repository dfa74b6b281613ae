import { expect } from "vitest";
import type { Turn, TurnRequest } from "../../src/protocol/types.ts";
import type { Held, Model } from "./model.ts";

interface Offer {
  turnId: string;
  /** What the session knows once the model has read this text. */
  tells: Held[];
  shown: Held[];
  notices: string[];
}

/** What one session of an agent has been told, by the turns that were confirmed. It knows nothing of positions. */
export class SessionModel {
  /** All that the agent could read at some moment, and still may. */
  owed = new Set<Held>();
  told = new Set<Held>();
  offers: Offer[] = [];
  lastTurnId: string | undefined;
  /** The notice that a restart has made due. */
  due: "restart" | "gap" | undefined;
  /** Nothing has happened that allows a repeat. */
  isOrderly = true;

  constructor(
    readonly agentId: string,
    readonly tally: Record<string, number>,
  ) {}

  /** After every step. The promise ends when access does. */
  follow(model: Model, accepted: Held[] = []) {
    const owed = [...this.owed, ...model.messages, ...accepted];
    this.owed = new Set(owed.filter((held) => !held.isErased && model.mayRead(this.agentId, held)));
  }

  forget() {
    this.told.clear();
    for (const offer of this.offers) Object.assign(offer, { tells: [], notices: [] });
  }

  check(model: Model, { channelIds, recap, quiet, maxChars }: TurnRequest, { turnId, text, shown, omitted }: Turn) {
    const inScope = [...this.owed].filter(({ channelId }) => channelIds?.includes(channelId) ?? true);
    const held = inScope.filter((message) => model.messages.includes(message));
    const notices = text.match(/(?<=^\[)\w+(?=\])/gm) ?? [];

    // Without recap, a correction says which words it withdraws.
    const current = held.filter(({ seq }) => !recap || !held.some(({ replaces }) => replaces === seq));
    for (const seq of shown) expect(held.map((message) => message.seq)).toContain(seq);
    for (const mark of text.match(/note\d+z/g) ?? [])
      expect(current.map(({ content }) => content).join()).toContain(mark);
    expect(text.length).toBeLessThanOrEqual(maxChars);

    const unread = held.filter((message) => !this.told.has(message));
    const leftOut = unread.filter(({ seq }) => !shown.includes(seq));
    const lost = inScope.filter((message) => !held.includes(message) && !this.told.has(message));
    if (quiet && text === "") {
      // Its own posts are no news to it.
      expect([...unread.filter((message) => !model.wrote(this.agentId, message)), ...lost]).toEqual([]);
      return;
    }
    expect(omitted).toBeGreaterThanOrEqual(leftOut.length);
    if (omitted > 0) expect(notices).toContain("omitted");
    if (unread.length > 0) expect(notices).not.toContain("idle");
    if (lost.length > 0) expect(notices.join()).toMatch(/overflow|expired/);
    if (this.due && text !== "") expect(notices).toContain(this.due);
    if (this.isOrderly) {
      expect(omitted).toBe(leftOut.length);
      if (!recap) expect(shown.filter((seq) => !unread.some((message) => message.seq === seq))).toEqual([]);
      if (quiet) expect(unread.length + notices.length).toBeGreaterThan(0);
    }

    this.tally.turnShown += unread.length - leftOut.length;
    this.tally.turnOmitted += leftOut.length;
    this.tally.turnLost += lost.length;
    if (turnId === null) return;
    // Requests, answers and corrections may stay new although a notice has counted them.
    if (!recap && leftOut.some(({ messageType, replaces }) => messageType !== "STATUS" || replaces))
      this.isOrderly = false;
    const stillNew = leftOut.filter(({ pinnedUntil }) => recap || pinnedUntil);
    const tells = [...unread, ...lost].filter((message) => !stillNew.includes(message));
    this.offers.push({ turnId, tells, shown: held.filter(({ seq }) => shown.includes(seq)), notices });
    this.lastTurnId = turnId;
  }

  confirm(offer: Offer) {
    for (const message of offer.tells) this.told.add(message);
    if (offer.notices.includes(this.due)) this.due = undefined;
  }
}
