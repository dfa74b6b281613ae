import { expect, it } from "vitest";
import { keysOf } from "../../../src/store/valkey/keys.ts";
import { event } from "../../support/service.ts";
import { times } from "../handle.ts";
import { describeWithValkey, dump, load, openReplica, startValkey } from "./harness.ts";

describeWithValkey("turns on two replicas", (program) => {
  /** Each has the agent's view in its cache. */
  async function replicas() {
    const server = await startValkey(program);
    const [one, two] = [await openReplica(server), await openReplica(server)];
    await one.associate("a", ["c", "d"], ["role:x"]);
    await one.send(event("c", "Tangerine.", { target: "role:x" }), event("d", "Plum."));
    const seen = () =>
      Promise.all([one, two].map(async ({ window }) => (await window.view("a")).messages.map((m) => m.content)));
    expect(await seen()).toEqual([
      ["Tangerine.", "Plum."],
      ["Tangerine.", "Plum."],
    ]);
    return { server, one, two, seen };
  }

  it("confirms on one what the other gave", async () => {
    const { one, two } = await replicas();
    expect(await two.confirm("a", await one.offer("a"))).toBe(true);
    expect((await one.offer("a", { recap: false })).shown).toEqual([]);
  });

  it("shows nothing of a tag that was removed", async () => {
    const { one, seen } = await replicas();
    await one.window.dissociate("a", ["c", "d"]);
    await one.associate("a", ["c", "d"]);
    expect(await seen()).toEqual([["Plum."], ["Plum."]]);
  });

  it("shows nothing of a deleted channel, though the same grants come back", async () => {
    const { one, seen } = await replicas();
    await one.window.deleteChannel("d");
    await one.associate("a", ["d"], ["role:x"]);
    await one.send(event("d", "Pear."));
    expect(await seen()).toEqual([
      ["Tangerine.", "Pear."],
      ["Tangerine.", "Pear."],
    ]);
  });

  it("shows nothing of another epoch under the same numbers", async () => {
    const { server, one, seen } = await replicas();
    const snapshot = await dump(server);
    await one.send(event("d", "Lost."));
    await seen();
    await load(server, snapshot);
    await one.send(event("d", "Pear."));
    expect((await seen()).map((contents) => contents.at(-1))).toEqual(["Pear.", "Pear."]);
  });

  it("lets the store rest between two replicas' long reads, though not for small ones", async () => {
    const server = await startValkey(program);
    const [one, two] = await Promise.all(times(2, () => openReplica(server, { channelCapacity: 10_000 })));
    await one.associate("a", ["c"]);
    for (let batch = 0; batch < 6; batch++) await one.send(...times(1000, () => event("c", "x", { target: "b" })));
    await one.send(event("c", "Plum."));
    const restEnd = async () => Number((await server.call("HGET", keysOf("t")[0], "rest")) ?? Number.NaN);
    const { currentWindowSeq } = await one.read("a");
    const since = currentWindowSeq - 1;
    await two.read("a", { since, most: { steps: 100, bytes: 10_000 } });
    expect(await restEnd()).toBe(0);
    expect((await two.read("a", { since })).messages).toMatchObject([{ content: "Plum." }]);
    expect(await restEnd()).toBeGreaterThan(0);
    expect(await restEnd()).toBeLessThanOrEqual(Date.now());

    await server.call("HSET", keysOf("t")[0], "rest", Date.now() + 3_600_000);
    expect((await two.read("a")).messages).toHaveLength(1);
  });

  it.each([[5], [6]])("starts sessions again when one of their two keys is lost (%i)", async (key) => {
    const { server, one, two } = await replicas();
    await one.turn("a");
    await server.call("DEL", keysOf("t")[key]);
    await two.turn("a", { session: "side" });
    expect([(await two.turn("a", { recap: false })).shown, (await one.history("a")).length]).toEqual([[1, 2], 2]);
  });

  it("gives a turn without an id while the store is out of memory, and still acts on `fresh`", async () => {
    const { server, one, two } = await replicas();
    await one.turn("a");
    await server.call("CONFIG", "SET", "maxmemory", "1");
    expect(await one.offer("a", { fresh: true })).toMatchObject({ turnId: null, shown: [1, 2] });
    expect((await two.offer("a", { recap: false })).shown).toEqual([1, 2]);
  });
});
