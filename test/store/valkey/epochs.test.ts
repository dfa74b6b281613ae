import { expect, it } from "vitest";
import { keyOf } from "../../../src/store/valkey/keys.ts";
import { until } from "../../support/processes.ts";
import { describeWithValkey, startValkey } from "./harness.ts";
import { openCopy, put } from "./record-copy.ts";
import { dump, restore } from "./snapshot.ts";

describeWithValkey("the epoch on Valkey", (program) => {
  /** A snapshot holds "kept", and not "lost". */
  async function withSnapshot() {
    const server = await startValkey(program);
    const copy = await openCopy(server.url);
    await copy.write(put("kept"));
    const snapshot = await dump(server);
    await server.call("SAVE");
    await copy.write(put("lost"));
    return { server, copy, snapshot, epoch: copy.head.epoch };
  }

  it.each(["a restart from an older snapshot", "a restore into the running server", "a flush and a later restore"])(
    "changes once at %s",
    async (way) => {
      const { server, copy, snapshot, epoch } = await withSnapshot();
      const other = await openCopy(server.url);
      if (way.includes("restart")) await server.crash().then(() => server.start());
      if (way.includes("flush")) await server.call("FLUSHALL").then(() => copy.commit());
      if (way.includes("restore")) await restore(server, snapshot);
      for (const replica of [copy, other])
        expect(await until("the store", () => replica.commit([put("stale")]))).toBe("reload");
      expect([...copy.held.keys()]).toEqual(["x kept"]);
      expect(copy.head.epoch).not.toBe(epoch);
      expect(other.head).toEqual(copy.head);
    },
  );

  it.each([1, 3])("changes after a restore, though a newcomer has made %i commits since", async (commits) => {
    const { server, copy, snapshot, epoch } = await withSnapshot();
    await restore(server, snapshot);
    const newcomer = await openCopy(server.url);
    for (let i = 0; i < commits; i++) await newcomer.write(put("new", i));
    expect(await copy.commit()).toBe("reload");
    expect(copy.held).toEqual(newcomer.held);
    expect(copy.head.epoch).not.toBe(epoch);
  });

  it.each(["meta", "records", "changes"] as const)("changes after a restore that leaves %s as it was", async (name) => {
    const { server, snapshot, epoch } = await withSnapshot();
    const key = keyOf("t", name);
    await restore(server, { ...snapshot, [key]: (await dump(server))[key] });
    const newcomer = await openCopy(server.url);
    await newcomer.write(put("new"));
    expect(newcomer.head.epoch).not.toBe(epoch);
  });

  it("changes at a failback, in which the server neither restarts nor drops its connections", async () => {
    const [primary, standby] = [await startValkey(program), await startValkey(program)];
    await standby.follow(primary);
    const writer = await openCopy(primary.url);
    await writer.write(put("replicated"));
    await until("replication", () => standby.call("HEXISTS", keyOf("t", "records"), "x:replicated"));
    await standby.call("REPLICAOF", "NO", "ONE");
    await writer.write(put("lost"));
    await primary.follow(standby);
    await expect(writer.commit([put("refused")])).rejects.toMatchObject({ code: "store_unavailable" });
    await primary.call("REPLICAOF", "NO", "ONE");
    const newcomer = await openCopy(primary.url);
    expect([...newcomer.held.keys()]).toEqual(["x replicated"]);
    expect(newcomer.head.epoch).not.toBe(writer.head.epoch);
  });

  it.each([
    ["meta", true, 2],
    ["records", true, 0],
    ["changes", false, 2],
  ] as const)("keeps what survived the loss of %s (a new epoch: %s)", async (name, isNew, survivors) => {
    const { server, copy, epoch } = await withSnapshot();
    await server.call("DEL", keyOf("t", name));
    await copy.write(put("new"));
    await copy.load();
    expect([copy.head.epoch !== epoch, copy.held.size]).toEqual([isNew, survivors + 1]);
  });

  it("is left untouched in a newer format, which is refused by name", async () => {
    const server = await startValkey(program);
    await server.call("HSET", keyOf("t", "meta"), "format", 4);
    const before = await dump(server);
    await expect(openCopy(server.url)).rejects.toThrow("the store holds format 4, which this release cannot read");
    expect(await dump(server)).toEqual(before);
  });
});
