import fc from "fast-check";
import { expect, it } from "vitest";
import { progressOf, START } from "../../src/protocol/cursor.ts";
import type { Cursor } from "../../src/protocol/types.ts";
import { handle, NOON, type OpenStore } from "./handle.ts";
import { type Held, Model } from "./model.ts";

const AGENTS = ["a", "ab", "é/b"];
const agentId = fc.constantFrom(...AGENTS);
const channelId = fc.constantFrom("c", "c1", "c\u00001", "{ü}");
const channelIds = fc.uniqueArray(channelId, { minLength: 1, maxLength: 3 });
const message = fc.record({
  channelId,
  senderId: fc.constantFrom("a", "s", "s"),
  messageType: fc.constant("STATUS"),
  content: fc.constantFrom("", "x", 'x"', "ü".repeat(600)),
  messageId: fc.constantFrom(null, 1, 2),
  target: fc.constantFrom(null, null, null, "ab", "instance:é/b", "role:x", "role:y"),
});
const limit = fc.constantFrom(1, 2, 1000, 1000);
const kind = <T extends string>(name: T) => fc.constant(name);
const step = fc.oneof(
  {
    weight: 3,
    arbitrary: fc.record({
      do: kind("associate"),
      agentId,
      channelIds,
      tags: fc.subarray(["role:x", "role:y", "*"], { maxLength: 2 }),
    }),
  },
  {
    weight: 1,
    arbitrary: fc.record({ do: kind("dissociate"), agentId, channelIds: fc.option(channelIds, { nil: undefined }) }),
  },
  { weight: 1, arbitrary: fc.record({ do: kind("deleteChannel"), channelId }) },
  { weight: 8, arbitrary: fc.record({ do: kind("ingest"), events: fc.array(message, { maxLength: 5 }) }) },
  { weight: 3, arbitrary: fc.record({ do: kind("wait"), ms: fc.constantFrom(1, 499, 500, 1000) }) },
  { weight: 5, arbitrary: fc.record({ do: kind("follow"), agentId, limit }) },
  {
    weight: 2,
    arbitrary: fc.record({ do: kind("peek"), agentId, limit, since: fc.nat(30), isOtherEpoch: fc.boolean() }),
  },
  { weight: 1, arbitrary: fc.record({ do: kind("list") }) },
);
const bounds = fc.record({
  channelCapacity: fc.constantFrom(1, 3, 100),
  maxBytes: fc.constantFrom(2000, 6000, 1e6),
  ttlMs: fc.constant(1000),
});

/** Runs random steps on a store and on the plain model, and follows each agent to hold the promise. */
export function modelSuite(open: OpenStore, numRuns: number) {
  it("agrees with the model, and shows each readable message or gives a notice, and nothing else", async () => {
    const seen = { shown: 0, covered: 0 };
    const property = fc.asyncProperty(
      bounds,
      fc.array(step, { minLength: 20, maxLength: 70, size: "max" }),
      async (bounds, steps) => {
        const model = new Model(bounds, NOON);
        const store = await open({ ...bounds, clock: () => model.now });
        const { window, send, read } = handle(store.tenant("t"));
        const accepted = new Map<number, Held>();
        const followers = new Map(AGENTS.map((id) => [id, { cursor: START as Cursor, owed: [] as Held[] }]));

        async function checkedRead(agentId: string, cursor: Cursor, limit: number) {
          const reply = await read(agentId, { ...cursor, limit });
          const { epoch: _, messages, ...rest } = reply;
          const brief = messages.map((m) => [m.windowSeq, m.channelId, m.content, m.receivedAt]);
          expect({ messages: brief, ...rest }).toEqual(
            model.read(agentId, cursor.since, cursor.epoch === "other", limit),
          );
          for (const { windowSeq } of messages) expect(model.mayRead(agentId, accepted.get(windowSeq))).toBe(true);
          return reply;
        }

        async function follow(agentId: string, limit: number) {
          const follower = followers.get(agentId);
          const reply = await checkedRead(agentId, follower.cursor, limit);
          const { overflow, expired, next } = progressOf(reply, follower.cursor);
          const coveredUpTo = Math.max(
            overflow ? reply.lastEvictionWindowSeq : 0,
            expired ? reply.lastExpiredWindowSeq : 0,
          );
          for (const { seq } of follower.owed.splice(0)) {
            const isShown = reply.messages.some((m) => m.windowSeq === seq);
            expect(isShown || seq <= coveredUpTo, `message ${seq} for ${agentId}`).toBe(true);
            seen[isShown ? "shown" : "covered"]++;
          }
          follower.cursor = next;
        }

        async function list() {
          const channels = (await window.listChannels({ limit: 100 })).items;
          expect(channels.map((c) => [c.channelId, c.messageCount, c.agentCount])).toEqual(
            model.channelIds().map((id) => [id, model.on(id).length, model.readersOf(id).length]),
          );
          const agents = (await window.listAssociations({ limit: 100 })).items;
          expect(agents.map((a) => [a.agentId, a.channelIds.map((id) => [id, a.tagsByChannel[id] ?? []])])).toEqual(
            AGENTS.filter((id) => model.grants.has(id)).map((id) => [
              id,
              [...model.grants.get(id)].map(([c, tags]) => [c, [...tags]]),
            ]),
          );
          expect(await window.usage()).toEqual({
            bytes: model.bytes,
            agents: agents.length,
            channels: channels.length,
          });
        }

        try {
          for (const step of steps) {
            if (step.do === "associate") {
              model.associate(step.agentId, step.channelIds, step.tags);
              await window.associate(step.agentId, step.channelIds, step.tags);
            } else if (step.do === "dissociate") {
              model.dissociate(step.agentId, step.channelIds);
              await window.dissociate(step.agentId, step.channelIds);
            } else if (step.do === "deleteChannel") {
              model.deleteChannel(step.channelId);
              await window.deleteChannel(step.channelId);
            } else if (step.do === "ingest") {
              const stored = step.events.flatMap((event) => model.ingest(event) ?? []);
              for (const held of stored) accepted.set(held.seq, held);
              for (const [id, { owed }] of followers) owed.push(...stored.filter((held) => model.mayRead(id, held)));
              const duplicates = step.events.length - stored.length;
              expect(await send(...step.events)).toEqual({
                accepted: stored.length,
                duplicates,
                currentWindowSeq: model.seq,
              });
            } else if (step.do === "wait") model.advance(step.ms);
            else if (step.do === "follow") await follow(step.agentId, step.limit);
            else if (step.do === "list") await list();
            else
              await checkedRead(
                step.agentId,
                { since: step.since, epoch: step.isOtherEpoch ? "other" : null },
                step.limit,
              );
            // The promise ends when access does.
            for (const [id, follower] of followers)
              follower.owed = follower.owed.filter((held) => model.mayRead(id, held));
          }
          for (const id of AGENTS) await follow(id, 1000);
          await list();
        } finally {
          await store.close();
        }
      },
    );
    await fc.assert(property, { seed: 20_261_225, numRuns });
    expect(Math.min(seen.shown, seen.covered)).toBeGreaterThan(numRuns);
  });
}
