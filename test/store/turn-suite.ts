import { describe, expect, it } from "vitest";
import { LIMITS } from "../../src/protocol/limits.ts";
import { sessionKeyOf } from "../../src/turn/session.ts";
import { event } from "../support/service.ts";
import { BOUNDS, NOON, type Start, times } from "./handle.ts";

const reports = (channelId: string, count: number) =>
  times(count, (i) => event(channelId, `Report ${i} counted ${i * 37} crates.`));
const NOTHING = { turnId: null, text: "", shown: [], omitted: 0 };

export function turnSuite(start: Start) {
  async function team(options = {}) {
    const s = await start(options);
    await s.associate("a", ["c"]);
    await s.send(event("c", "No fish."));
    return s;
  }

  describe("sessions", () => {
    it("counts a gained channel's older messages until all are shown, and is idle only then", async () => {
      const s = await team();
      await s.send(...reports("d", 100));
      await s.turn("a");
      await s.associate("a", ["d"]);
      const seen = new Set([1]);
      for (let round = 0; round < 20 && seen.size < 101; round++) {
        const { text, shown, omitted } = await s.turn("a", { maxChars: 1500 });
        for (const seq of shown) seen.add(seq);
        expect([omitted, text.includes("[idle]")]).toEqual([101 - seen.size, false]);
      }
      expect((await s.turn("a")).text).toContain("[idle]");
    });

    it("gives no sign of messages for others", async () => {
      const s = await team();
      await s.turn("a");
      const { text } = await s.turn("a");
      s.time.now += 30_000;
      await s.send(event("c", "Private.", { target: "b", channelName: "renamed" }));
      expect([(await s.turn("a")).text, await s.offer("a", { quiet: true })]).toEqual([text, NOTHING]);
    });

    it("lets the tag instance:X stand for the agent on that channel alone", async () => {
      const s = await start();
      await s.associate("a", ["c"], ["instance:claude:a@v1"]);
      await s.associate("a", ["d"]);
      const own = { senderId: "claude:a@v1", target: "b" };
      await s.send(event("c", "x", own), event("c", "y", { target: "claude:a@v1" }), event("d", "z", own));
      expect((await s.turn("a")).shown).toEqual([1, 2]);
    });

    it("starts anew at `fresh` even when the answer is empty", async () => {
      const s = await team();
      await s.turn("a");
      expect(await s.offer("a", { fresh: true, channelIds: [] })).toEqual(NOTHING);
      expect((await s.turn("a", { recap: false })).shown).toEqual([1]);
    });

    it("tells when the history began only while older messages would be held", async () => {
      const s = await team({ clock: undefined, ttlMs: 1 });
      await expect.poll(async () => (await s.offer("a")).text).not.toContain("[start]");
      expect((await (await team()).offer("a")).text).toContain("[start]");
    });

    it("gives overlapping turns of one session their own ids, and counts each confirmation once", async () => {
      const s = await team();
      const turns = await Promise.all(times(5, () => s.offer("a")));
      expect(new Set(turns.map(({ turnId }) => turnId)).size).toBe(5);
      const firsts = await Promise.all([...turns, ...turns].map((turn) => s.confirm("a", turn)));
      expect(firsts.filter(Boolean)).toHaveLength(5);
      expect((await s.history("a")).map(({ confirmed }) => confirmed)).toEqual(times(5, () => true));
      for (const [agentId, turnId] of [
        ["b", turns[0].turnId],
        ["a", `${turns[0].turnId}0`],
        ["a", "x"],
      ]) {
        await expect(s.confirm(agentId, { turnId })).rejects.toMatchObject({ code: "not_found" });
      }
    });

    it("forgets the session that was used longest ago, and tells it so", async () => {
      const s = await team({ limits: { sessionsPerAgent: 2 } });
      await s.turn("a", { session: "one" });
      const { turnId } = await s.turn("a", { session: "two" });
      for (const session of ["one", "three"]) await s.turn("a", { session });
      expect(await s.sessions("a")).toEqual(["three", "one"]);
      expect((await s.offer("a", { session: "two", after: turnId })).text).toMatch(/^\[restart\][\s\S]*^New:/m);
    });

    it("counts a quiet turn as use of its session", async () => {
      const s = await team({ limits: { sessionsPerAgent: 2 } });
      for (const session of ["one", "two"]) await s.turn("a", { session });
      expect(await s.turn("a", { session: "one", quiet: true })).toEqual(NOTHING);
      await s.turn("a", { session: "three" });
      expect(await s.sessions("a")).toEqual(["three", "one"]);
    });

    it("still records a turn when the unconfirmed ones before it have filled the room", async () => {
      const s = await team({ maxBytes: 5000 });
      for (const _ of times(LIMITS.unconfirmedTurns, String)) expect((await s.offer("a")).turnId).not.toBeNull();
    });

    it("gives the text without an id when the session has no room, and stores nothing for a stranger", async () => {
      const s = await team({ maxBytes: 2000 });
      expect(await s.offer("a")).toMatchObject({ turnId: null, shown: [1] });
      expect([await s.offer("b"), await s.sessions("b")]).toEqual([NOTHING, []]);
    });
  });

  describe("history", () => {
    it("pages by place, filters by session and time, and expires", async () => {
      const s = await team();
      const texts = [];
      for (const session of ["one", "two", "one"]) {
        texts.unshift((await s.offer("a", { session })).text);
        s.time.now += 1000;
      }
      const first = await s.window.turns.history("a", { limit: 2 });
      const second = await s.window.turns.history("a", { limit: 2, beforePlace: first.next });
      expect([[...first.turns, ...second.turns].map(({ text }) => text), second.next]).toEqual([texts, null]);
      const filter = { sessionKey: sessionKeyOf("a", "one"), beforeTime: NOON + 2000 };
      expect(await s.history("a", filter)).toMatchObject([{ at: new Date(NOON).toISOString(), confirmed: false }]);
      s.time.now = NOON + BOUNDS.historyMs + 1000;
      expect(await s.history("a")).toHaveLength(1);
    });

    it("keeps an agent's newest turns, and gives up the oldest before any session", async () => {
      const s = await team({ limits: { historyPerAgent: 3 }, maxBytes: 40_000 });
      for (const _ of times(5, String)) await s.turn("a");
      expect(await s.history("a")).toHaveLength(3);
      for (const session of times(9, String)) await s.turn("a", { session });
      expect((await s.history("a")).length).toBeLessThan(3);
      expect(await s.sessions("a")).toHaveLength(10);
      for (const session of times(30, String)) await s.turn("a", { session });
      expect((await s.sessions("a")).length).toBeLessThan(15);
    });

    it("confirms without a history", async () => {
      const s = await team({ historyMs: 0 });
      await s.turn("a");
      expect([(await s.turn("a", { recap: false })).shown, await s.history("a")]).toEqual([[], []]);
    });

    it("erases only the texts that quote a deleted channel, also one that is being made", async () => {
      const s = await team();
      await s.associate("a", ["d"]);
      await s.send(event("d", "The code is tangerine."));
      await s.turn("a", { channelIds: ["c"] });
      await s.turn("a");
      const save = s.window.turns.save.bind(s.window.turns);
      s.window.turns.save = async (...args) => {
        s.window.turns.save = save;
        await s.window.deleteChannel("d");
        await s.send(event("d", "Another case."));
        return save(...args);
      };
      expect((await s.offer("a")).text).not.toContain("tangerine");
      expect((await s.history("a")).map(({ shown }) => shown)).toEqual([[1], [1]]);
    });
  });
}
