import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { keysOf } from "../../../src/store/valkey/keys.ts";
import { contents } from "../../support/app.ts";
import { until } from "../../support/processes.ts";
import { event } from "../../support/service.ts";
import { NOON, times } from "../handle.ts";
import { describeWithValkey, dump, load, openReplica, startValkey } from "./harness.ts";

const batch = (word: string, from: number, to: number) => times(to - from + 1, (i) => event("c", `${word}${from + i}`));
const words = (events: { content?: string | null }[]) => events.map((e) => e.content);

describeWithValkey("a Valkey store whose history goes back", (program) => {
  it.each(["a restart from an older snapshot", "a restore into the running server", "a flush and a later restore"])(
    "tells a reader at 15 of %s taken at 10, and gives it 11 to 20",
    async (way) => {
      const server = await startValkey(program);
      const s = await openReplica(server);
      await s.associate("a", ["c"]);
      await s.send(...batch("old", 1, 10));
      const snapshot = await dump(server);
      await server.call("SAVE");
      await s.send(...batch("lost", 11, 15));
      const { epoch } = await s.read("a");

      if (way.includes("restart")) await server.crash().then(() => server.start());
      if (way.includes("flush")) await server.call("FLUSHALL").then(() => s.window.usage());
      if (way.includes("restore")) await load(server, snapshot);
      await until("the store", () => s.window.usage());
      await s.send(...batch("new", 11, 20));
      const window = await s.read("a", { since: 15, epoch });
      expect(window.cursorReset).toBe(true);
      expect(contents(window)).toEqual(words([...batch("old", 1, 10), ...batch("new", 11, 20)]));
    },
  );

  it("notices a failback, in which the server neither restarts nor drops its connections", async () => {
    const [primary, standby] = [await startValkey(program), await startValkey(program)];
    const follow = async (replica, leader) => {
      await replica.call("REPLICAOF", "127.0.0.1", leader.port);
      await until("the sync", async () =>
        (await replica.call("INFO", "replication")).includes("master_link_status:up"),
      );
    };
    await follow(standby, primary);
    const writer = await openReplica(primary);
    await writer.associate("a", ["c"]);
    await writer.send(event("c", "replicated"));
    await until("replication", async () => (await standby.call("HGET", keysOf("t")[3], "#seq")) === "1");
    await standby.call("REPLICAOF", "NO", "ONE");
    await writer.send(event("c", "lost"));
    const { epoch } = await writer.read("a");
    await follow(primary, standby);
    await expect(writer.send(event("c", "refused"))).rejects.toMatchObject({ code: "store_unavailable" });
    await primary.call("REPLICAOF", "NO", "ONE");

    const newcomer = await openReplica(primary);
    await newcomer.send(event("c", "number reused"));
    const window = await newcomer.read("a", { since: 2, epoch });
    expect([window.cursorReset, contents(window)]).toEqual([true, ["replicated", "number reused"]]);
  });

  it.each([
    ["meta", { agents: 1, messages: ["old"] }],
    ["agents", { agents: 0, messages: ["old"] }],
    ["agent-index", { agents: 0, messages: ["old"] }],
    ["messages", { agents: 1, messages: [] }],
    ["message-index", { agents: 1, messages: [] }],
    ["", { agents: 0, messages: [] }],
  ])("starts a new epoch and keeps what survived when it loses the keys that end in %j", async (ending, survivors) => {
    const server = await startValkey(program);
    const s = await openReplica(server);
    const { epoch } = await s.associate("a", ["c", ...times(700, (i) => `quiet${i}`)]);
    await s.send(event("c", "old", { messageId: 1 }));
    await server.call("DEL", ...keysOf("t").filter((key) => ending === "" || key.endsWith(`}:${ending}`)));

    await s.send(event("c", "new", { messageId: 2 }));
    expect((await s.window.listAssociations({ limit: 1 })).total).toBe(survivors.agents);
    expect((await s.window.listChannels({ limit: 1 })).total).toBe(survivors.agents ? 701 : 1);
    await s.associate("a", ["c"]);
    const window = await s.read("a", { since: 1, epoch });
    expect([window.cursorReset, contents(window)]).toEqual([true, [...survivors.messages, "new"]]);
    expect(window.messages.map((m) => m.windowSeq)).toEqual(times(window.messages.length, (i) => i + 1));
  });

  it("leaves nothing behind for channels and agents that are gone", async () => {
    const server = await startValkey(program);
    const time = { now: NOON };
    const s = await openReplica(server, { channelCapacity: 2, maxBytes: 20_000, clock: () => time.now });
    await s.window.usage();
    const sizes = async () => Object.values(await dump(server)).map(({ items }) => items.length);
    const empty = await sizes();
    await s.associate("a", ["deleted", "expired"], ["role:x"]);
    await s.send(
      ...times(200, (i) =>
        event(["deleted", "expired", `evicted${i}`][i % 3], `${i}`, { messageId: i % 5, target: "b" }),
      ),
    );
    await s.window.deleteChannel("deleted");
    time.now += 60_000;
    await s.window.dissociate("a");
    expect(await sizes()).toEqual(empty);
  });

  it("brings stored messages within bounds that were lowered, with marks", async () => {
    const server = await startValkey(program);
    const before = await openReplica(server);
    await before.associate("a", ["c"]);
    await before.send(...batch("m", 1, 50));
    const after = await openReplica(server, { channelCapacity: 3 });
    await after.send(event("c", "m51"));
    expect(await after.read("a")).toMatchObject({ messages: { length: 3 }, lastEvictionWindowSeq: 48 });
    const tiny = await openReplica(server, { maxBytes: 1500 });
    expect(await tiny.read("a")).toMatchObject({ messages: [{ content: "m51" }], lastEvictionWindowSeq: 50 });
  });

  it("opens the fixture of format 1 whole, and goes on from it", async () => {
    const fixture = JSON.parse(readFileSync(new URL("./format-1.json", import.meta.url), "utf8"));
    const server = await startValkey(program);
    await load(server, fixture.keys);
    const s = await openReplica(server, { ...fixture.bounds, clock: () => fixture.now });
    for (const [agentId, window] of Object.entries(fixture.windows))
      expect(await s.read(agentId)).toMatchObject(window);
    expect((await s.window.listAssociations({ limit: 100 })).items).toEqual(fixture.associations);
    expect((await s.window.listChannels({ limit: 100 })).items).toEqual(fixture.channels);
    expect(await s.send(fixture.lastEvent, event("new", "x"))).toEqual({
      accepted: 1,
      duplicates: 1,
      currentWindowSeq: fixture.seq + 1,
    });
    for (const { channelId } of [...fixture.channels, { channelId: "new" }]) await s.window.deleteChannel(channelId);
    expect(await s.window.usage()).toEqual({ bytes: 0, agents: 0, channels: 0 });
  });

  it("refuses a newer format by name, and leaves it untouched", async () => {
    const server = await startValkey(program);
    await server.call("HSET", keysOf("t")[0], "format", 3);
    const before = await dump(server);
    const s = await openReplica(server);
    await expect(s.send(event("c", "x"))).rejects.toThrow("the store holds format 3, which this release cannot read");
    expect(await dump(server)).toEqual(before);
  });
});
