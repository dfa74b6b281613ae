import { expect, it, vi } from "vitest";
import { keyOf } from "../../../src/store/valkey/keys.ts";
import { until } from "../../support/processes.ts";
import { describeWithValkey, NEVER_MS, startValkey } from "./harness.ts";
import { openCopy, put, remove } from "./record-copy.ts";
import { dump } from "./snapshot.ts";

const range = (length: number) => [...Array(length).keys()];

describeWithValkey("records on Valkey", (program) => {
  async function twoCopies() {
    const server = await startValkey(program);
    return { server, one: await openCopy(server.url), two: await openCopy(server.url) };
  }

  it("writes nothing for a replica that is behind, and gives it what it missed", async () => {
    const { one, two } = await twoCopies();
    await one.write(put("a"), put("b:経理/\u0000#"), put("gone"), put(""));
    await one.write(remove("gone"), put("a", "🧾"));
    expect(await two.commit([put("late")])).toBe("behind");
    expect([two.held, two.head]).toEqual([one.held, one.head]);
    expect([await two.records.get("x", "a"), await two.records.get("x", "late")]).toEqual(['"🧾"', undefined]);
    expect(await two.commit()).toBe("committed");
  });

  it("lets each of four replicas that write without pause win at its second try", async () => {
    const server = await startValkey(program);
    const copies = await Promise.all(range(4).map(() => openCopy(server.url)));
    const tries = await Promise.all(
      copies.map(async (copy, replica) => {
        const counts: number[] = [];
        for (const i of range(20)) counts.push(await copy.write(put(`${replica}-${i}`)));
        return counts;
      }),
    );
    expect(Math.max(...tries.flat())).toBe(2);
    await copies[0].commit();
    expect(copies[0].held.size).toBe(80);
  });

  it("holds up writers, and not readers, only until the turn of a replica that died has run out", async () => {
    const { server, one, two } = await twoCopies();
    await one.write(put("a"));
    await two.commit([put("b")]);
    await two.store.close();
    expect(await server.call<number>("PTTL", keyOf("t", "line"))).not.toBe(-1);
    expect(await one.commit()).toBe("committed");
    const written = one.write(put("c"));
    await server.call("PEXPIRE", keyOf("t", "line"), 1);
    await written;
    expect([...one.held.keys()]).toEqual(["x a", "x c"]);
  });

  it("frees the turn of a loser that has nothing left to write", async () => {
    const { server, one, two } = await twoCopies();
    await one.write(put("a"));
    await two.commit([put("a")]);
    await two.commit();
    expect(await server.call("EXISTS", keyOf("t", "line"))).toBe(0);
  });

  it("loads in steps, and finishes though a writer is faster than it reads", async () => {
    const { server, one, two } = await twoCopies();
    const large = "x".repeat(20_000);
    await one.write(...range(200).map((i) => put(i, large)));
    let isLoading = true;
    const writers = [one, await openCopy(server.url)].map(async (copy, writer) => {
      for (let round = 0; isLoading; round++)
        await copy.write(...range(60).map((i) => put((round * 60 + i) % 250, `${writer} ${round} ${large}`)));
    });
    const take = vi.fn(two.take);
    two.head = await two.records.load(take);
    isLoading = false;
    await Promise.all(writers);
    expect(take.mock.calls.length).toBeGreaterThan(2);
    expect(await two.commit()).not.toBe("reload");
    await one.commit();
    expect(two.held).toEqual(one.held);
  });

  it("bounds the stream in bytes, and has a replica that fell off it load again in the same epoch", async () => {
    const { server, one, two } = await twoCopies();
    const { epoch } = two.head;
    for (const i of range(60)) await one.write(put(`${i % 2}`.repeat(100_000), i));
    expect(await server.call<number>("XLEN", keyOf("t", "changes"))).toBe(20);
    expect(await two.commit()).toBe("reload");
    expect([two.held, two.head.epoch]).toEqual([one.held, epoch]);
  });

  it("takes 200,000 deletes in one batch", async () => {
    const { server, one, two } = await twoCopies();
    await one.write(put("kept"), ...range(1000).map((i) => put(i * 200)));
    expect(await one.commit(range(200_000).map(remove), true)).toBe("committed");
    await two.commit();
    expect([...two.held.keys(), await server.call("HLEN", keyOf("t", "records"))]).toEqual(["x kept", 2]);
  });

  it("keeps no copy of what was erased, and shows none to a replica that had missed it", async () => {
    const { server, one, two } = await twoCopies();
    await one.write(put("a", "secret"), put("b", "secret"));
    await one.commit([remove("a"), put("b", "plain")], true);
    expect(JSON.stringify(await dump(server))).not.toContain("secret");
    expect(await two.records.commit(two.head, { changes: [], frees: false, erases: false })).toMatchObject({
      missed: [remove("a"), put("b", "plain")],
    });
  });

  it("refuses what adds while the server is full, and still reads and frees", async () => {
    const { server, one, two } = await twoCopies();
    await one.write(put("a"), put("b"));
    await server.call("CONFIG", "SET", "maxmemory", "1");
    expect([await two.commit([put("c")]), await two.commit([put("c")])]).toEqual(["behind", "refused"]);
    expect(await two.commit([remove("a")], true)).toBe("committed");
    await one.load();
    expect([...one.held.keys()]).toEqual(["x b"]);
  });

  it.each([
    ["by pub/sub", [], NEVER_MS, 2],
    ["though all news is lost", ["user default on nopass ~* resetchannels +@all"], 20, 0],
  ])("tells a replica of another's commit %s", async (_way, config, beatMs, subscribers) => {
    const server = await startValkey(program, () => config);
    const [one, two] = [await openCopy(server.url), await openCopy(server.url, { beatMs })];
    await until("subscribers", async () => (await server.call("CLIENT", "LIST")).split("psub=1").length > subscribers);
    const told = new Promise<void>((resolve) => two.records.watch(resolve));
    await one.write(put("a"));
    await told;
    expect(await two.commit()).toBe("behind");
  });
});

describeWithValkey("gaps on Valkey", (program) => {
  const META = keyOf("t", "meta");
  const ageBeat = (server, ms: number) => server.call("HINCRBY", META, "beat", -ms);

  it("are told to all replicas after a time without a heartbeat, and not at the first start", async () => {
    const server = await startValkey(program);
    const first = await openCopy(server.url);
    expect(first.head.gapAt).toBeUndefined();
    const before = Date.now();
    await ageBeat(server, 5000);
    const second = await openCopy(server.url);
    await first.commit();
    expect(second.head.gapAt).toBeGreaterThanOrEqual(before);
    expect(first.head).toEqual(second.head);
  });

  it("are kept away by a replica that has not loaded the tenant", async () => {
    const server = await startValkey(program);
    const { store } = await openCopy(server.url, { beatMs: 10 });
    store.tenant("idle");
    const beat = async () => Number(await server.call("HGET", keyOf("idle", "meta"), "beat"));
    await until("the first heartbeat", beat);
    for (let round = 0; round < 8; round++) {
      const aged = await server.call<number>("HINCRBY", keyOf("idle", "meta"), "beat", -600);
      await until("a heartbeat", async () => (await beat()) > aged);
    }
    expect(await server.call("HGET", keyOf("idle", "meta"), "gapAt")).toBe("0");
  });

  it("include a time in which the server was full, though it was read", async () => {
    const server = await startValkey(program);
    const copy = await openCopy(server.url);
    await ageBeat(server, 5000);
    await server.call("CONFIG", "SET", "maxmemory", "1");
    await copy.commit();
    const before = Date.now();
    await server.call("CONFIG", "SET", "maxmemory", "0");
    await copy.commit();
    expect(copy.head.gapAt).toBeGreaterThanOrEqual(before);
  });
});
