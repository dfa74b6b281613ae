import { describe, expect, it, onTestFinished } from "vitest";
import { LIMITS } from "../../src/protocol/limits.ts";
import type { WindowOptions } from "../../src/window/options.ts";
import { TOPIC } from "../../src/window/topics.ts";
import { contents } from "../support/app.ts";
import { until } from "../support/processes.ts";
import { event } from "../support/service.ts";
import { erasureSuite } from "./erasure-suite.ts";
import { BOUNDS, handle, NOON, type OpenStore, prepared, times } from "./handle.ts";
import { pinSuite } from "./pin-suite.ts";
import { turnSuite } from "./turn-suite.ts";

/** What every store must do. */
export function storeSuite(open: OpenStore) {
  async function start(options: Partial<WindowOptions> = {}) {
    const time = { now: NOON };
    const lost = { capacity: 0, bytes: 0, expiry: 0 };
    const store = await open({
      ...BOUNDS,
      clock: () => time.now,
      onLoss: (cause) => lost[cause]++,
      ...options,
    });
    onTestFinished(() => store.close());
    return { ...handle(store.tenant("t"), () => time.now), store, time, lost };
  }

  pinSuite(start);
  turnSuite(start);
  erasureSuite(start);

  describe("messages", () => {
    it("serves every field as it was sent, also from before the agent was associated", async () => {
      const s = await start();
      const fields = {
        channelName: "n",
        correlationId: "k",
        messageId: "7",
        target: "a",
        topic: "t",
        actorType: "HUMAN",
      };
      await s.send(
        event("c", 'Grüße "🧾"\n\0', { ...fields, occurredAt: "2026-12-25T10:00:00.000Z" }),
        event("c", null),
      );
      await s.associate("a", ["c"]);
      const common = {
        channelId: "c",
        senderId: "finance-agent",
        messageType: "STATUS",
        receivedAt: "2026-12-25T12:00:00.000Z",
      };
      expect((await s.read("a")).messages).toEqual([
        { ...common, ...fields, windowSeq: 1, content: 'Grüße "🧾"\n\0', occurredAt: "2026-12-25T10:00:00.000Z" },
        { ...common, windowSeq: 2, content: "", channelName: null, correlationId: null },
      ]);
    });

    it("never dates a message before an older one when the clock is set back", async () => {
      const s = await start();
      await s.associate("a", ["c"]);
      await s.send(event("c", "first"));
      s.time.now -= 5000;
      await s.send(event("c", "second"));
      const [first, second] = (await s.read("a")).messages;
      expect(second.receivedAt).toBe(first.receivedAt);
    });

    it("keeps pins and expiry working after the clock was a year ahead for one post", async () => {
      const s = await start();
      await s.associate("a", ["c"]);
      s.time.now += 365 * 86_400_000;
      await s.send(event("c", "wrong clock"));
      s.time.now = NOON;
      await s.send(event("c", "pinned", { pinnedUntil: "2026-12-26T12:00:00Z" }), event("c", "passing"));
      s.time.now += BOUNDS.ttlMs;
      expect(contents(await s.read("a"))).toEqual(["pinned"]);
    });

    it("keeps the same words from two senders who use the same id", async () => {
      const s = await start();
      const approval = (senderId: string) => event("c", "Approved.", { senderId, messageId: 1 });
      const sent = await s.send(approval("legal"), approval("finance"), approval("legal"));
      expect(sent).toMatchObject({ accepted: 2, duplicates: 1 });
    });

    it("takes a repeat of the latest copy as a duplicate, and an overwritten value coming back as new", async () => {
      const s = await start();
      const write = (content: string, channelId = "c") => event(channelId, content, { messageId: 1 });
      expect(await s.send(write("on"), write("on"), write("off"), write("on"), write("on", "d"))).toMatchObject({
        accepted: 4,
        duplicates: 1,
      });
      expect(await s.send(event("c", "on"), event("c", "on"))).toMatchObject({ accepted: 2 });
    });

    it("takes another type, target or correlation as new, and a late copy of an overwritten value as a duplicate", async () => {
      const s = await start();
      const write = (content: string, second: number, rest = {}) =>
        event("c", content, { messageId: 1, occurredAt: `2026-12-25T10:00:0${second}Z`, ...rest });
      const changes = [{ messageType: "FAILURE" }, { target: "b" }, { correlationId: "k" }, {}];
      await s.send(write("500 euros", 1), write("Frozen", 2));
      expect((await s.window.append([prepared(write("500 euros", 1))])).outcomes).toMatchObject([
        { windowSeq: 1, isDuplicate: true },
      ]);
      expect(await s.send(...changes.map((rest) => write("Frozen", 3, rest)), write("500 euros", 4))).toMatchObject({
        accepted: 5,
      });
    });

    it("tells apart long contents that differ only after the cut", async () => {
      const s = await start();
      const long = (ending: string) => event("c", "x".repeat(LIMITS.contentBytes) + ending, { messageId: 1 });
      expect(await s.send(long("a"), long("a"), long("b"), long(""))).toMatchObject({ accepted: 3, duplicates: 1 });
    });

    it("gives concurrent posts distinct numbers without gaps", async () => {
      const s = await start();
      const results = await Promise.all(times(50, (i) => s.send(event(`c${i % 3}`, "x"))));
      expect(results.map((result) => result.currentWindowSeq).sort((a, b) => a - b)).toEqual(times(50, (i) => i + 1));
    });
  });

  describe("loss", () => {
    it("keeps a busy channel from pushing out a quiet one, and marks only the busy one", async () => {
      const s = await start({ channelCapacity: 2 });
      await s.associate("busy-reader", ["busy"]);
      await s.associate("quiet-reader", ["quiet"]);
      await s.send(event("quiet", "kept"), ...times(5, (i) => event("busy", `m${i}`)));
      expect(await s.read("busy-reader")).toMatchObject({
        messages: [{ content: "m3" }, { content: "m4" }],
        lastEvictionWindowSeq: 4,
      });
      expect(await s.read("quiet-reader")).toMatchObject({
        messages: [{ content: "kept" }],
        lastEvictionWindowSeq: -1,
      });
      expect(s.lost).toEqual({ capacity: 3, bytes: 0, expiry: 0 });
    });

    it("stays within its bytes under ever-new channels, and forgets those that it emptied", async () => {
      const s = await start({ maxBytes: 50_000 });
      await s.associate("a", ["first"]);
      await s.send(event("first", "old"), ...times(900, (i) => event(`c${i}`, "x", { messageId: i })));
      const { bytes, channels } = await s.window.usage();
      expect(bytes).toBeLessThanOrEqual(50_000);
      expect(channels).toBe(902 - s.lost.bytes);
      expect(await s.read("a")).toMatchObject({ messages: [], lastEvictionWindowSeq: 1, lastWindowSeq: 1 });
    });

    it("expires a message at its very millisecond, however many are due", async () => {
      const s = await start();
      await s.associate("a", ["last"]);
      for (const batch of [0, 1, 2]) await s.send(...times(1000, (i) => event(`c${batch}-${i % 10}`, "x")));
      await s.send(event("last", "x"));
      s.time.now += BOUNDS.ttlMs - 1;
      expect((await s.read("a")).messages).toHaveLength(1);
      s.time.now += 1;
      expect(await s.read("a")).toMatchObject({ messages: [], lastExpiredWindowSeq: 3001, lastEvictionWindowSeq: -1 });
      expect(await s.window.usage()).toMatchObject({ bytes: 0, agents: 1, channels: 1 });
    });

    it("sweeps quiet channels without being asked", async () => {
      const s = await start();
      await s.send(event("c", "x"));
      s.time.now += BOUNDS.ttlMs;
      expect(await until("the sweep", () => s.lost.expiry)).toBe(1);
    });

    it("gives no notice for expired traffic that was targeted at others", async () => {
      const s = await start();
      await s.associate("a", ["c"]);
      let since = 0;
      for (let turn = 0; turn < 6; turn++) {
        await s.send(event("c", "private", { target: "b" }));
        s.time.now += BOUNDS.ttlMs * 0.6;
        const window = await s.read("a", { since });
        expect(window.messages).toEqual([]);
        expect(window.lastExpiredWindowSeq).toBeLessThanOrEqual(since);
        since = window.lastWindowSeq;
      }
      expect(s.lost.expiry).toBe(5);
    });

    it("cuts a reply at 8 MiB, keeps the newest, and says so", async () => {
      const s = await start();
      await s.associate("a", ["c", "d"]);
      for (const half of [0, 1])
        await s.send(...times(70, (i) => event(half ? "d" : "c", `${i}`.padEnd(LIMITS.contentBytes))));
      const reply = await s.read("a");
      const { messages, lastEvictionWindowSeq } = reply;
      expect(JSON.stringify(reply).length).toBeLessThanOrEqual(LIMITS.replyBytes);
      expect(messages.map((m) => m.windowSeq)).toEqual(times(127, (i) => i + 14));
      expect(lastEvictionWindowSeq).toBe(13);
    });

    it("finds a visible message behind many hidden ones, across many channels", async () => {
      const s = await start();
      await s.associate(
        "a",
        times(20, (i) => `c${i}`),
      );
      await s.send(event("c3", "old"), ...times(999, (i) => event(`c${i % 20}`, "hidden", { target: "b" })));
      expect(await s.read("a", { limit: 1 })).toMatchObject({
        messages: [{ content: "old" }],
        lastEvictionWindowSeq: -1,
      });
    });
  });

  describe("associations", () => {
    it("holds tags only on the channels that they came with, and drops them with the channel", async () => {
      const s = await start();
      await s.associate("a", ["c"], ["role:x"]);
      const merged = await s.associate("a", ["d", "__proto__"], ["role:y"]);
      expect(Object.entries(merged.tagsByChannel)).toEqual([
        ["c", ["role:x"]],
        ["d", ["role:y"]],
        ["__proto__", ["role:y"]],
      ]);
      await s.send(event("c", "on c", { target: "role:x" }), event("d", "on d", { target: "role:x" }));
      expect(contents(await s.read("a"))).toEqual(["on c"]);
      await s.window.dissociate("a", ["c"]);
      await s.associate("a", ["c"]);
      expect(contents(await s.read("a"))).toEqual([]);
    });

    it("removes nothing for an empty list, and everything for none", async () => {
      const s = await start();
      await s.associate("a", ["c", "d"]);
      await s.window.dissociate("a", []);
      expect((await s.window.association("a")).channelIds).toEqual(["c", "d"]);
      await s.window.dissociate("a");
      expect(await s.window.association("a")).toBeUndefined();
      expect(await s.window.usage()).toMatchObject({ bytes: 0, agents: 0, channels: 0 });
    });

    it("refuses what would pass an agent's limits, and changes nothing", async () => {
      const s = await start();
      const before = await s.associate(
        "a",
        times(LIMITS.channelsPerAgent, (i) => `c${i}`),
        times(LIMITS.tagsPerAgent, (i) => `t${i}`),
      );
      await expect(s.associate("a", ["c1", "one-more"])).rejects.toMatchObject({
        code: "limit_exceeded",
        place: { field: "channelIds" },
      });
      await expect(s.associate("a", ["c1"], ["one-more"])).rejects.toMatchObject({
        code: "limit_exceeded",
        place: { field: "tags" },
      });
      expect(await s.associate("a", ["c1"], ["t1"])).toEqual(before);
      expect((await s.window.usage()).channels).toBe(LIMITS.channelsPerAgent);
    });

    it("refuses the grant after a tenant's last, until some are given back", async () => {
      const s = await start({ limits: { grantsPerTenant: 20_000 } });
      const [channelIds, tags] = [times(100, (i) => `c${i}`), times(99, (i) => `t${i}`)];
      for (const agentId of ["a0", "a1"]) await s.associate(agentId, channelIds, tags);
      await expect(s.associate("late", ["c"])).rejects.toThrow(/at most \d+ grants/);
      expect((await s.window.listAssociations({ limit: 100 })).next).toBe("a0");
      await s.window.deleteChannel("c0");
      expect((await s.associate("late", ["c"])).channelIds).toEqual(["c"]);
    });

    it("refuses the agent after a tenant's last, and deletes the channel that they all read", async () => {
      const s = await start({ limits: { agentsPerTenant: 1200 } });
      await Promise.all(times(1200, (i) => s.associate(`a${i}`, ["all"])));
      await expect(s.associate("late", ["all"])).rejects.toThrow(/at most \d+ agents/);
      await s.associate("a0", ["own"]);
      await s.send(event("all", "erased"));

      const deleting = s.window.deleteChannel("all");
      await s.window.dissociate("nobody");
      expect((await s.read("a999")).agentHasAssociation).toBe(false);
      await Promise.all([deleting, s.send(event("all", "after")), s.associate("a5", ["all"])]);
      expect(contents(await s.read("a5"))).toEqual(["after"]);
      expect(await s.window.usage()).toMatchObject({ agents: 2, channels: 2 });
    });
  });

  describe("lists", () => {
    it("pages through every id once, in code point order", async () => {
      const s = await start();
      const ids = ["A", ...times(30, (i) => `a${String(i).padStart(2, "0")}`), "é", "\uffee", "😀"];
      for (const id of ids.toReversed()) await s.associate(id, [id]);
      for (const list of ["listAssociations", "listChannels"] as const) {
        const found = [];
        for (let after = ""; after !== null; ) {
          const page = await s.window[list]({ limit: 7, after });
          expect(page.total).toBe(ids.length);
          found.push(...page.items.map((item) => item.agentId ?? item.channelId));
          after = page.next;
        }
        expect(found).toEqual(ids);
      }
    });

    it("searches ids and channel names in any case and script, beyond the first thousand", async () => {
      const s = await start();
      await s.send(...times(1000, (i) => event(`c${i}`, "x")), event("z", "x", { channelName: "Küche/Observe" }));
      await s.associate("ÄRZTIN", ["z"]);
      expect((await s.window.listChannels({ limit: 5, search: "KÜCHE" })).items).toEqual([
        {
          channelId: "z",
          channelName: "Küche/Observe",
          messageCount: 1,
          capacity: 100,
          lastActivity: "2026-12-25T12:00:00.000Z",
          lastEvictionWindowSeq: -1,
          lastExpiredWindowSeq: -1,
          agentCount: 1,
        },
      ]);
      expect(await s.window.listAssociations({ limit: 5, search: "ärzt" })).toMatchObject({
        items: [{ agentId: "ÄRZTIN" }],
        next: null,
      });
    });
  });

  it("shares nothing between tenants, not even the counter", async () => {
    const s = await start({ maxBytes: 20_000 });
    const other = handle(s.store.tenant("t}{other"));
    await other.associate("a", ["c"]);
    await other.send(event("c", "theirs"));
    const { epoch } = await s.associate("a", ["c"]);
    await s.send(...times(200, () => event("c", "ours")));
    await s.window.deleteChannel("c");
    const window = await other.read("a");
    expect(window).toMatchObject({ messages: [{ content: "theirs" }], currentWindowSeq: 1, lastEvictionWindowSeq: -1 });
    expect(window.epoch).not.toBe(epoch);
  });

  it("tells watchers which channels and agents changed", async () => {
    const s = await start();
    await s.window.ready();
    const heard: string[] = [];
    s.window.watch((news) => heard.push(...news));
    await s.send(event("c", "x"));
    await s.associate("a", ["d"]);
    await s.associate("a", ["d"]);
    await s.window.deleteChannel("d");
    expect(heard).toEqual([TOPIC.anyMessageOn("c"), TOPIC.grantsOf("a"), TOPIC.grantsOf("a")]);
  });
}
