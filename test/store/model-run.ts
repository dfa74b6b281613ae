import { expect } from "vitest";
import { progressOf, START } from "../../src/protocol/cursor.ts";
import type { Cursor } from "../../src/protocol/types.ts";
import type { WindowBounds } from "../../src/window/options.ts";
import type { Windows } from "../../src/window/windows.ts";
import { handle, NOON, type OpenStore } from "./handle.ts";
import { type Held, Model } from "./model.ts";
import { AGENTS, SESSIONS } from "./model-steps.ts";
import { SessionModel } from "./session-model.ts";
import { WakeModel } from "./wake-model.ts";

/** What a session is told after the service restarts. With "restart" the store has forgotten everything. */
export type AfterRestart = "restart" | "gap" | undefined;

/** One run of random steps on a store and on the plain model. Each step is a method. */
export class Run {
  model: Model;
  store: Windows;
  s: ReturnType<typeof handle>;
  followers = new Map(AGENTS.map((id) => [id, { cursor: START as Cursor, owed: [] as Held[] }]));
  sessions = new Map<string, SessionModel>();
  endedEpochs = new Set(["other"]);
  notes = 0;

  constructor(
    readonly open: OpenStore,
    readonly afterRestart: AfterRestart,
    bounds: WindowBounds,
    readonly tally: Record<string, number>,
  ) {
    this.model = new Model(bounds, NOON);
    for (const id of AGENTS)
      for (const name of SESSIONS) this.sessions.set(`${id} ${name}`, new SessionModel(id, tally));
    // Under a small bound the store also forgets sessions.
    if (bounds.maxBytes < 1e6) this.allowRepeats();
  }

  async start(isRestart = false) {
    const clock = () => this.model.now;
    this.store = await this.open({ ...this.options, clock }, isRestart);
    this.s = handle(this.store.tenant("t"), clock);
    await this.s.window.ready();
  }

  get options() {
    return { ...this.model.bounds, wakesPerHour: 10_000 };
  }

  /** Each way to the window. */
  get handles() {
    return [this.s];
  }

  close() {
    return this.store.close();
  }

  async take(step) {
    await this[step.do](step);
    // The promise ends when access does.
    for (const [id, follower] of this.followers)
      follower.owed = follower.owed.filter((held) => !held.isErased && this.model.mayRead(id, held));
    for (const session of this.sessions.values()) session.follow(this.model);
  }

  allowRepeats() {
    for (const session of this.sessions.values()) session.isOrderly = false;
  }

  async associate({ agentId, channelIds, tags }) {
    this.model.associate(agentId, channelIds, tags);
    await this.s.window.associate(agentId, channelIds, tags);
  }

  async dissociate({ agentId, channelIds }) {
    this.model.dissociate(agentId, channelIds);
    await this.s.window.dissociate(agentId, channelIds);
    this.allowRepeats();
  }

  async deleteChannel({ channelId }) {
    const erased = this.model.on(channelId);
    this.model.deleteChannel(channelId);
    await this.s.window.deleteChannel(channelId);
    await this.expectNoTrace(erased);
  }

  async ingest({ events: drafts }) {
    const before = this.model.seq;
    // One by one, since a draft may name the one before it.
    const events = drafts.map((draft) => this.accept([this.eventOf(draft)])[0]);
    const accepted = this.model.seq - before;
    const counts = { accepted, duplicates: events.length - accepted, currentWindowSeq: this.model.seq };
    expect(await this.s.send(...events)).toEqual(counts);
  }

  eventOf({ pinForMs, replacesBack, closesBack, ...draft }: Record<string, unknown>) {
    const { model } = this;
    const note = `note${this.notes++}z`;
    const own = model.on(draft.channelId).filter(({ senderId }) => senderId === draft.senderId);
    const asked = model.messages.filter(({ messageType }) => messageType === "COMMAND").at(-1 - closesBack);
    return {
      target: null,
      correlationId: { COMMAND: note, DONE: asked?.correlationId }[draft.messageType],
      ...draft,
      content: draft.content.replace("NOTE", note),
      pinnedUntil: pinForMs && new Date(model.now + pinForMs).toISOString(),
      replaces: replacesBack === undefined ? undefined : (own.at(-1 - replacesBack)?.seq ?? 1),
    };
  }

  /** Tells the model of events that the window takes. */
  accept(events) {
    const { model } = this;
    const stored = events.flatMap((event) => model.ingest(event) ?? []);
    for (const [id, { owed }] of this.followers) owed.push(...stored.filter((held) => model.mayRead(id, held)));
    for (const session of this.sessions.values()) session.follow(model, stored);
    this.tally.pinned += stored.filter(({ pinnedUntil }) => pinnedUntil).length;
    this.tally.replacing += stored.filter(({ replaces }) => replaces).length;
    return events;
  }

  async wait({ ms }) {
    this.model.advance(ms);
    expect((await this.s.window.usage()).bytes).toBe(this.model.bytes);
  }

  async peek({ agentId, since, isOtherEpoch, limit, epoch = isOtherEpoch ? "other" : null }) {
    const reply = await this.s.read(agentId, { since, epoch, limit });
    const { epoch: _, messages, ...rest } = reply;
    const brief = messages.map((m) => [m.windowSeq, m.channelId, m.content, m.receivedAt, m.pinnedUntil, m.replaces]);
    expect({ messages: brief, ...rest }).toEqual(this.model.read(agentId, since, this.endedEpochs.has(epoch), limit));
    return reply;
  }

  async follow({ agentId, limit }) {
    const follower = this.followers.get(agentId);
    const reply = await this.peek({ agentId, ...follower.cursor, limit });
    const { overflow, expired, next } = progressOf(reply, follower.cursor);
    const coveredUpTo = Math.max(overflow ? reply.lastEvictionWindowSeq : 0, expired ? reply.lastExpiredWindowSeq : 0);
    for (const { seq } of follower.owed.splice(0)) {
      const isShown = reply.messages.some((m) => m.windowSeq === seq);
      expect(isShown || seq <= coveredUpTo, `message ${seq} for ${agentId}`).toBe(true);
      this.tally[isShown ? "shown" : "covered"]++;
    }
    follower.cursor = next;
  }

  async turn({ agentId, isAnswered, ...request }) {
    const session = this.sessions.get(`${agentId} ${request.session}`);
    if (request.fresh) session.forget();
    // A session that the store no longer knows cannot be told of a gap, and one that starts fresh need not be of a restart.
    if (request.fresh || !session.isOrderly) session.due = undefined;
    const turn = await this.s.offer(agentId, { ...request, after: session.lastTurnId });
    session.check(this.model, request, turn);
    if (turn.turnId === null || !isAnswered) return;
    expect(await this.s.confirm(agentId, turn)).toBe(true);
    this.confirmed(session, session.offers.at(-1));
  }

  confirmed(session: SessionModel, offer: SessionModel["offers"][0]) {
    session.confirm(offer);
    for (const held of offer.shown) held.shownTo.add(session.agentId);
  }

  async wake({ agentId }) {
    const claims = await Promise.all([...this.handles, this.s].map(({ window }) => window.claimWake(agentId)));
    const given = new WakeModel(agentId).check(
      this.model,
      claims.map(({ wake }) => wake),
    );
    this.tally.woken += given.length;
    return given;
  }

  /** Each agent takes a turn when it is woken, and answers whatever woke it: a request with DONE, and anything else with thanks. */
  async converse() {
    const most = 3 * this.model.messages.length;
    for (let [woken, before] = [0, -1]; woken > before; ) {
      before = woken;
      for (const agentId of AGENTS) {
        for (const { channelId, senderId, messageType, correlationId } of await this.wake({ agentId })) {
          expect(++woken, "the agents come to rest").toBeLessThanOrEqual(most);
          await this.take({ do: "turn", agentId, session: "main", recap: true, maxChars: 6000, isAnswered: true });
          const answer = messageType === "COMMAND" ? "DONE" : "RESPONSE";
          const event = { channelId, senderId: agentId, target: senderId, messageType: answer, correlationId };
          await this.take({ do: "ingest", events: [{ ...event, content: "NOTE" }] });
        }
      }
    }
  }

  async erase({ back }) {
    const held = this.model.messages.at(-1 - back);
    if (!held) return;
    this.model.erase(held);
    expect(await this.s.window.erase(held.seq)).toBe(true);
    await this.expectNoTrace([held]);
    // What it had replaced is no longer replaced.
    this.allowRepeats();
  }

  async expectNoTrace(erased: Held[]) {
    const history = JSON.stringify(await Promise.all(AGENTS.map((id) => this.s.history(id))));
    for (const mark of erased.flatMap(({ content }) => content.match(/note\d+z/) ?? []))
      expect(history).not.toContain(mark);
  }

  async confirmLate({ agentId, session: name, back }) {
    const session = this.sessions.get(`${agentId} ${name}`);
    const offer = session.offers.at(-1 - back);
    if (!offer) return;
    session.isOrderly = false;
    await this.s.confirm(agentId, offer).then(
      () => this.confirmed(session, offer),
      (error) => expect(error.code).toBe("not_found"),
    );
  }

  async restart() {
    await this.store.close();
    this.model.advance(1);
    if (this.afterRestart === "restart") {
      this.model = new Model(this.model.bounds, this.model.now);
      for (const follower of this.followers.values()) follower.cursor = START;
    }
    this.startOver(this.afterRestart);
    await this.start(true);
  }

  /** With "restart", the notice covers all that went before, and what is still held is new again. */
  startOver(notice: AfterRestart) {
    for (const session of this.sessions.values()) if (session.lastTurnId) session.due ??= notice;
    if (notice !== "restart") return;
    for (const session of this.sessions.values()) {
      session.forget();
      session.owed.clear();
    }
    for (const follower of this.followers.values()) follower.owed = [];
  }

  async list() {
    const { model } = this;
    const channels = (await this.s.window.listChannels({ limit: 100 })).items;
    expect(channels.map((c) => [c.channelId, c.messageCount, c.agentCount])).toEqual(
      model.channelIds().map((id) => [id, model.on(id).length, model.readersOf(id).length]),
    );
    const agents = (await this.s.window.listAssociations({ limit: 100 })).items;
    expect(agents.map((a) => [a.agentId, a.channelIds.map((id) => [id, a.tagsByChannel[id] ?? []])])).toEqual(
      AGENTS.filter((id) => model.grants.has(id)).map((id) => [
        id,
        [...model.grants.get(id)].map(([c, tags]) => [c, [...tags]]),
      ]),
    );
    expect(await this.s.window.usage()).toMatchObject({
      bytes: model.bytes,
      agents: agents.length,
      channels: channels.length,
    });
  }
}
