import { describe, expect, it } from "vitest";
import { LIMITS } from "../../src/protocol/limits.ts";
import { NO_RULE, NOT_PINNED, NOT_REPINNED, NOT_REPLACING } from "../../src/window/admission.ts";
import { contents } from "../support/app.ts";
import { event } from "../support/service.ts";
import { BOUNDS, NOON, prepared, type Start, times } from "./handle.ts";

const HOUR = 3_600_000;
const pin = (content: string, rest = {}) =>
  event("c", content, { pinnedUntil: new Date(NOON + HOUR).toISOString(), ...rest });

export function pinSuite(start: Start) {
  describe("pins", () => {
    it("outlives the cap, the byte bound and the TTL, and then goes without lowering a mark", async () => {
      const s = await start({ channelCapacity: 2, maxBytes: 10_000 });
      await s.associate("a", ["c"]);
      await s.send(pin("pinned"), ...times(3, (i) => event("c", `m${i}`)));
      expect(contents(await s.read("a"))).toEqual(["pinned", "m1", "m2"]);
      await s.send(...times(20, (i) => event(`other${i}`, "x")), event("c", "last"));
      s.time.now += BOUNDS.ttlMs;
      expect((await s.read("a")).messages).toMatchObject([{ content: "pinned", pinnedUntil: pin("").pinnedUntil }]);
      s.time.now = NOON + HOUR;
      expect(await s.read("a")).toMatchObject({ messages: [], lastEvictionWindowSeq: 4, lastExpiredWindowSeq: 25 });
    });

    it("stores a message unpinned, with a warning, past a channel's pins or their share of the bytes", async () => {
      const s = await start({ maxBytes: 200_000 });
      const warningsOf = async (...events) =>
        (await s.window.append(events.map((e) => prepared(e)))).outcomes.map((o) => o.warnings);
      await s.send(...times(LIMITS.pinsPerChannel, () => pin("x")));
      expect(await warningsOf(pin("too many"), pin("in place of one", { replaces: 1 }))).toEqual([[NOT_PINNED], []]);
      expect(await warningsOf(pin("x".repeat(9000), { channelId: "d" }), pin("x", { channelId: "d" }))).toEqual([
        [NOT_PINNED],
        [],
      ]);
    });

    it("warns of a pin that comes with a duplicate, unless the held copy has it", async () => {
      const s = await start();
      const events = [event("c", "x", { messageId: 1 }), ...[1, 2, 2].map((messageId) => pin("x", { messageId }))];
      const { outcomes } = await s.window.append(events.map((each) => prepared(each)));
      expect(outcomes.map(({ warnings }) => warnings)).toEqual([[], [NOT_REPINNED], [], []]);
    });

    it("keeps a person's rule until it is lifted, and lets no agent make one by claiming to be a person", async () => {
      const s = await start();
      await s.associate("a", ["c"], ["instance:claude-a"]);
      const rules = ["ana", "a", "claude-a"].map((senderId) =>
        prepared(event("c", "Use pnpm.", { senderId, actorType: "HUMAN", pinnedUntil: "forever" })),
      );
      expect((await s.window.append(rules)).outcomes.map(({ warnings }) => warnings)).toEqual([
        [],
        [NO_RULE],
        [NO_RULE],
      ]);
      expect((await s.window.view("a")).messages.map(({ actorType }) => actorType)).toEqual([
        "HUMAN",
        "AGENT",
        "AGENT",
      ]);
      s.time.now += 10_000 * HOUR;
      expect((await s.read("a")).messages).toMatchObject([{ windowSeq: 1 }]);
      expect([await s.window.unpin(1), await s.window.unpin(1), contents(await s.read("a"))]).toEqual([
        true,
        false,
        [],
      ]);
    });

    it("lets only the same sender replace a message, on its channel and with its target", async () => {
      const s = await start();
      await s.associate("a", ["c", "d"], ["*"]);
      await s.send(pin("first"));
      const wrong = [{ senderId: "other" }, { channelId: "d" }, { target: "b" }, { replaces: 99 }];
      const { outcomes } = await s.window.append(
        wrong.map((rest) => prepared(event("c", "x", { replaces: 1, ...rest }))),
      );
      expect(outcomes.map(({ warnings }) => warnings)).toEqual(times(4, () => [NOT_REPLACING]));
      expect((await s.read("a")).messages.filter((m) => m.pinnedUntil || m.replaces)).toMatchObject([{ windowSeq: 1 }]);
      await s.window.view("a");
      await s.send(event("c", "second", { replaces: 1 }));
      for (const { messages } of [await s.read("a"), await s.window.view("a")]) {
        expect(messages.filter((m) => m.pinnedUntil || m.replaces)).toMatchObject([{ windowSeq: 6, replaces: 1 }]);
        expect(messages[0].content).toBe("first");
      }
    });

    it("stays in a view that is cut, unless it is for another", async () => {
      const s = await start({ channelCapacity: 1000 });
      await s.associate("a", ["c"]);
      await s.send(pin("pinned"), pin("hidden", { target: "b" }));
      await s.window.view("a");
      await s.send(...times(130, () => event("c", "x".repeat(LIMITS.contentBytes))));
      const { messages, channels } = await s.window.view("a");
      expect([messages.slice(0, 2).map((m) => m.windowSeq), channels[0].lastEvicted]).toEqual([[1, 6], 5]);
    });

    it("tells a session that never saw it when it goes", async () => {
      const s = await start({ channelCapacity: 1 });
      await s.associate("a", ["c"]);
      await s.send(
        ...times(LIMITS.pinsPerChannel, (i) => pin(`Rule ${i}: ${"y".repeat(300)}`)),
        event("c", "x"),
        event("c", "y"),
      );
      expect((await s.turn("a", { maxChars: 500, recap: false })).omitted).toBeGreaterThan(0);
      await s.turn("a", { session: "roomy", maxChars: 50_000 });
      s.time.now += BOUNDS.ttlMs;
      for (const session of ["main", "roomy"])
        expect((await s.offer("a", { session })).text).not.toMatch(/^\[(overflow|expired)\]/m);
      s.time.now = NOON + HOUR;
      expect((await s.turn("a")).text).toMatch(/^\[(overflow|expired)\]/m);
      for (const session of ["main", "roomy"])
        expect((await s.offer("a", { session })).text).not.toMatch(/^\[(overflow|expired)\]/m);
    });
  });
}
