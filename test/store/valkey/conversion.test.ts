import { expect, it, vi } from "vitest";
import { keyOf } from "../../../src/store/valkey/keys.ts";
import { Link } from "../../../src/store/valkey/link.ts";
import { event } from "../../support/service.ts";
import { checkFixture, fixtureOf } from "../fixture.ts";
import { NOON, times } from "../handle.ts";
import { describeWithValkey, openReplica, startValkey } from "./harness.ts";
import { openCopy } from "./record-copy.ts";
import { dump, restore, restoreInSameEpoch } from "./snapshot.ts";

const [FORMAT_1, FORMAT_2] = [1, 2].map((format) => fixtureOf(new URL(`./format-${format}.json`, import.meta.url)));
const META = keyOf("t", "meta");

const recordsOf = ({ held }, kind: string) =>
  [...held]
    .filter(([name]) => name.startsWith(`${kind} `))
    .sort()
    .map(([, json]) => JSON.parse(json));

describeWithValkey("the conversion of Valkey's formats 1 and 2", (program) => {
  /** As the released service left the running server. */
  async function serverWith({ keys }) {
    const server = await startValkey(program);
    await restoreInSameEpoch(server, keys);
    return server;
  }

  it.each([
    [1, FORMAT_1, [3, 4, 5, 6, 7]],
    [2, FORMAT_2, [1, 4, 5, 6, 7]],
  ])(
    "of format %i keeps the epoch and the numbers, is a gap, and leaves no old key",
    async (_format, fixture, seqs) => {
      const server = await serverWith(fixture);
      const [epoch, start] = await server.call<string[]>("HMGET", META, "epoch", "start");
      const copy = await openCopy(server.url);
      expect(copy.head).toMatchObject({ epoch, gapAt: expect.any(Number) });
      expect(recordsOf(copy, "lineage")).toEqual([{ epoch, startedAt: Number(start), earlierEpochs: [] }]);
      expect(recordsOf(copy, "counter")).toMatchObject([{ seq: 7 }]);
      expect(recordsOf(copy, "message").map(({ windowSeq }) => windowSeq)).toEqual(seqs);
      expect(Object.keys(await dump(server))).toEqual([META, keyOf("t", "records")]);
    },
  );

  it("opens the fixture of format 1 whole, and goes on from it", async () => {
    const { bounds, now, windows, associations, channels, lastEvent, seq } = FORMAT_1;
    const s = await openReplica((await serverWith(FORMAT_1)).url, { ...bounds, clock: () => now });
    for (const [agentId, window] of Object.entries(windows)) expect(await s.read(agentId)).toMatchObject(window);
    expect((await s.window.listAssociations({ limit: 100 })).items).toEqual(associations);
    expect((await s.window.listChannels({ limit: 100 })).items).toMatchObject(channels);
    expect(await s.send(lastEvent, event("new", "x"))).toEqual({
      accepted: 1,
      duplicates: 1,
      currentWindowSeq: seq + 1,
    });
  });

  it("opens the fixture of format 2 whole, and its session goes on after a gap", async () => {
    const server = await serverWith(FORMAT_2);
    await checkFixture(await openReplica(server.url, { ...FORMAT_2.bounds, clock: () => NOON }), FORMAT_2, "gap");
  });

  it("finishes the deletion of a channel, with its grants and the turns that quote it", async () => {
    const server = await serverWith(FORMAT_2);
    await server.call("ZADD", keyOf("t", "agent-index"), 0, "x経理/x");
    const copy = await openCopy(server.url);
    expect(JSON.stringify([...copy.held])).not.toMatch(/経理|Grüße/);
    expect(["agent", "channel", "message", "turn"].map((kind) => recordsOf(copy, kind).length)).toEqual([2, 1, 4, 1]);
  });

  it("keeps the digest of a content that was cut, over many steps, and drops a channel that nobody uses", async () => {
    const server = await serverWith(FORMAT_2);
    const doubles = (...numbers: number[]) => Buffer.from(Float64Array.from(numbers).buffer).swap64();
    const fields = times(500, (i) => {
      const message = { windowSeq: 100 + i, channelId: "c", messageId: `${i}`, truncated: true };
      return [
        ...[Buffer.concat([Buffer.from("m"), doubles(100 + i)]), `${JSON.stringify(message)},`],
        ...[Buffer.from(`dc\xfe${i}`, "latin1"), Buffer.concat([doubles(100 + i), Buffer.from(`digest-${i}`)])],
      ];
    });
    await server.call("HSET", keyOf("t", "messages"), "cunused", doubles(0, 0, 0, -1, -1), ...fields.flat());
    const copy = await openCopy(server.url);
    const digests = recordsOf(copy, "message").flatMap(({ cutDigest }) => cutDigest ?? []);
    expect(digests).toEqual(times(500, (i) => `digest-${i}`));
    expect(recordsOf(copy, "channel").map(({ id }) => id)).toEqual(["c", "経理/x"]);
  });

  it.each([
    ["meta", [2, 5]],
    ["agent-index", [0, 5]],
    ["message-index", [2, 0]],
  ] as const)("keeps what survived the loss of %s, in a new epoch", async (name, survivors) => {
    const server = await serverWith(FORMAT_2);
    const epoch = await server.call("HGET", META, "epoch");
    await server.call("DEL", keyOf("t", name));
    const copy = await openCopy(server.url);
    expect(["agent", "message"].map((kind) => recordsOf(copy, kind).length)).toEqual(survivors);
    expect(copy.head.epoch).not.toBe(epoch);
  });

  it("gives the same records to replicas that start at once, also on a full server", async () => {
    const alone = await openCopy((await serverWith(FORMAT_2)).url);
    const server = await serverWith(FORMAT_2);
    await server.call("CONFIG", "SET", "maxmemory", "1");
    for (const copy of await Promise.all([1, 2, 3].map(() => openCopy(server.url)))) {
      expect([copy.held, copy.head.epoch]).toEqual([alone.held, alone.head.epoch]);
    }
  });

  it("loses nothing, after whichever step it is interrupted, and shuts out the released service from the first", async () => {
    const server = await serverWith(FORMAT_2);
    const released = await dump(server);
    const run = Link.prototype.run;
    let stepsLeft = Infinity;
    let steps = 0;
    const spy = vi.spyOn(Link.prototype, "run").mockImplementation(function (this: Link, ...args) {
      if (args[0] === "convertBuffer") steps++;
      return args[0] === "convertBuffer" && stepsLeft-- <= 0 ? Promise.reject(new Error("cut")) : run.apply(this, args);
    });
    const whole = await openCopy(server.url);
    for (let step = steps - 1; step > 0; step--) {
      await restore(server, released);
      stepsLeft = step;
      await expect(openCopy(server.url)).rejects.toThrow("cut");
      expect(await server.call("HGET", META, "format")).toBe("3");
      stepsLeft = Infinity;
      const copy = await openCopy(server.url);
      expect([copy.held, copy.head.epoch]).toEqual([whole.held, whole.head.epoch]);
    }
    spy.mockRestore();
  });

  it("is done again, in a new epoch, when the old keys are restored over the new", async () => {
    const server = await serverWith(FORMAT_2);
    const released = await dump(server);
    const copy = await openCopy(server.url);
    const [held, { epoch }] = [new Map(copy.held), copy.head];
    await copy.write(["message", "8", "{}"]);
    await restore(server, { ...(await dump(server)), ...released });
    expect(await copy.commit()).toBe("reload");
    expect([copy.held, copy.head.epoch === epoch]).toEqual([held, false]);
  });
});
