import fc from "fast-check";
import { expect, it } from "vitest";
import { progressOf, START } from "../../src/protocol/cursor.ts";
import type { Cursor } from "../../src/protocol/types.ts";
import type { WindowBounds } from "../../src/window/options.ts";
import type { Windows } from "../../src/window/windows.ts";
import { handle, NOON, type OpenStore } from "./handle.ts";
import { type Held, Model } from "./model.ts";
import { AGENTS, bounds, SESSIONS, steps } from "./model-steps.ts";
import { SessionModel } from "./session-model.ts";

/** What a session is told after the service restarts. With "restart" the store has forgotten everything. */
type AfterRestart = "restart" | "gap" | undefined;

/** One run of random steps on a store and on the plain model. Each step is a method. */
class Run {
  model: Model;
  store: Windows;
  s: ReturnType<typeof handle>;
  followers = new Map(AGENTS.map((id) => [id, { cursor: START as Cursor, owed: [] as Held[] }]));
  sessions = new Map<string, SessionModel>();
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
    this.store = await this.open({ ...this.model.bounds, clock }, isRestart);
    this.s = handle(this.store.tenant("t"), clock);
    await this.s.window.ready();
  }

  async take(step) {
    await this[step.do](step);
    // The promise ends when access does.
    for (const [id, follower] of this.followers)
      follower.owed = follower.owed.filter((held) => this.model.mayRead(id, held));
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
    const erased = this.model.on(channelId).flatMap(({ content }) => content.match(/note\d+z/) ?? []);
    this.model.deleteChannel(channelId);
    await this.s.window.deleteChannel(channelId);
    const history = JSON.stringify(await Promise.all(AGENTS.map((id) => this.s.history(id))));
    for (const mark of erased) expect(history).not.toContain(mark);
  }

  async ingest({ events: drafts }) {
    const { model } = this;
    const stored: Held[] = [];
    const events = drafts.map(({ pinForMs, replacesBack, ...draft }) => {
      const own = model.on(draft.channelId).filter(({ senderId }) => senderId === draft.senderId);
      const event = {
        ...draft,
        content: draft.content.replace("NOTE", `note${this.notes++}z`),
        pinnedUntil: pinForMs && new Date(model.now + pinForMs).toISOString(),
        replaces: replacesBack === undefined ? undefined : (own.at(-1 - replacesBack)?.seq ?? 1),
      };
      stored.push(...[model.ingest(event) ?? []].flat());
      return event;
    });
    for (const [id, { owed }] of this.followers) owed.push(...stored.filter((held) => model.mayRead(id, held)));
    for (const session of this.sessions.values()) session.follow(model, stored);
    this.tally.pinned += stored.filter(({ pinnedUntil }) => pinnedUntil).length;
    this.tally.replacing += stored.filter(({ replaces }) => replaces).length;
    const duplicates = events.length - stored.length;
    expect(await this.s.send(...events)).toEqual({ accepted: stored.length, duplicates, currentWindowSeq: model.seq });
  }

  async wait({ ms }) {
    this.model.advance(ms);
    expect((await this.s.window.usage()).bytes).toBe(this.model.bytes);
  }

  async peek({ agentId, since, isOtherEpoch, limit, epoch = isOtherEpoch ? "other" : null }) {
    const reply = await this.s.read(agentId, { since, epoch, limit });
    const { epoch: _, messages, ...rest } = reply;
    const brief = messages.map((m) => [m.windowSeq, m.channelId, m.content, m.receivedAt, m.pinnedUntil, m.replaces]);
    expect({ messages: brief, ...rest }).toEqual(this.model.read(agentId, since, epoch === "other", limit));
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
    session.confirm(session.offers.at(-1));
  }

  async confirmLate({ agentId, session: name, back }) {
    const session = this.sessions.get(`${agentId} ${name}`);
    const offer = session.offers.at(-1 - back);
    if (!offer) return;
    session.isOrderly = false;
    await this.s.confirm(agentId, offer).then(
      () => session.confirm(offer),
      (error) => expect(error.code).toBe("not_found"),
    );
  }

  async restart() {
    await this.store.close();
    this.model.advance(1);
    for (const session of this.sessions.values()) if (session.lastTurnId) session.due ??= this.afterRestart;
    if (this.afterRestart === "restart") {
      this.model = new Model(this.model.bounds, this.model.now);
      for (const follower of this.followers.values()) follower.cursor = START;
      for (const session of this.sessions.values()) session.forget();
    }
    await this.start(true);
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

/** Runs random steps on a store and on the plain model, and follows each reader and session to hold the promise. */
export function modelSuite(open: OpenStore, numRuns: number, afterRestart: AfterRestart) {
  it("agrees with the model, and shows each readable message or gives a notice, and nothing else", async () => {
    const tally = { shown: 0, covered: 0, turnShown: 0, turnOmitted: 0, turnLost: 0, pinned: 0, replacing: 0 };
    const ending = [...AGENTS.map((agentId) => ({ do: "follow", agentId, limit: 1000 })), { do: "list" }];
    const property = fc.asyncProperty(bounds, steps, async (bounds, steps) => {
      const run = new Run(open, afterRestart, bounds, tally);
      await run.start();
      try {
        for (const step of [...steps, ...ending]) await run.take(step);
      } finally {
        await run.store.close();
      }
    });
    await fc.assert(property, { seed: 20_261_225, numRuns });
    for (const [name, count] of Object.entries(tally)) expect(count, name).toBeGreaterThan(numRuns / 10);
  });
}
