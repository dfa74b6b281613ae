import { expect, it } from "vitest";
import { keyOf } from "../../../src/store/valkey/keys.ts";
import { contents } from "../../support/app.ts";
import { until } from "../../support/processes.ts";
import { event } from "../../support/service.ts";
import { NOON, times } from "../handle.ts";
import { describeWithValkey, openReplica, startValkey } from "./harness.ts";
import { dump, restore } from "./snapshot.ts";

describeWithValkey("two replicas on Valkey", (program) => {
  /** Each has loaded the tenant. */
  async function replicas(options = {}) {
    const server = await startValkey(program);
    const [one, two] = [await openReplica(server.url, options), await openReplica(server.url, options)];
    await one.associate("a", ["c", "d"], ["role:x"]);
    await one.send(event("c", "Tangerine.", { target: "role:x" }), event("d", "Plum."));
    const seen = async () => contents(await two.window.view("a"));
    expect(await seen()).toEqual(["Tangerine.", "Plum."]);
    return { server, one, two, seen };
  }

  it("confirm on one what the other gave", async () => {
    const { one, two } = await replicas();
    expect(await two.confirm("a", await one.offer("a"))).toBe(true);
    expect((await one.offer("a", { recap: false })).shown).toEqual([]);
  });

  it("show nothing of a tag or a channel that was removed, though the same grants come back", async () => {
    const { one, seen } = await replicas();
    await one.window.dissociate("a", ["c"]);
    await one.window.deleteChannel("d");
    await one.associate("a", ["c", "d"]);
    await one.send(event("d", "Pear."));
    expect(await seen()).toEqual(["Pear."]);
  });

  it("leave no text of an erased message or channel in any key", async () => {
    const { server, one, two } = await replicas();
    await two.turn("a");
    await one.window.erase(1);
    await two.window.deleteChannel("d");
    expect(JSON.stringify(await dump(server))).not.toMatch(/Tangerine|Plum/);
  });

  it("leave the turn free after both have expired the same messages", async () => {
    const time = { now: NOON };
    const { server, one, seen } = await replicas({ clock: () => time.now });
    time.now += 60_000;
    await one.read("a");
    expect([await seen(), await server.call("EXISTS", keyOf("t", "line"))]).toEqual([[], 0]);
  });

  it("tell each session once of a time in which neither ran", async () => {
    const { server, one, two } = await replicas();
    await one.turn("a");
    await server.call("HINCRBY", keyOf("t", "meta"), "beat", -5000);
    for (const session of ["main", "new"]) {
      expect((await two.turn("a", { session })).text).toContain("[gap]");
      expect((await one.turn("a", { session })).text).not.toContain("[gap]");
    }
  });

  it.each(["restarts from a snapshot", "is restored while it runs"])(
    "serve what the store kept from the start, with a notice, after it %s",
    async (way) => {
      const { server, one, two } = await replicas();
      await one.turn("a");
      const snapshot = await dump(server);
      await server.call("SAVE");
      await one.send(event("d", "Lost."));
      const { epoch } = await two.read("a");
      if (way.includes("restored")) await restore(server, snapshot);
      else await server.crash().then(() => server.start());
      for (const replica of [one, two]) await until("the store", () => replica.window.usage());
      await one.send(event("d", "Pear."));
      const window = await two.read("a", { since: 3, epoch });
      expect([window.cursorReset, contents(window)]).toEqual([true, ["Tangerine.", "Plum.", "Pear."]]);
      expect(await two.turn("a", { recap: false })).toMatchObject({
        shown: [1, 2, 3],
        text: expect.stringContaining("[restart]"),
      });
    },
  );

  it("report on a tenant without loading it", async () => {
    const { server, one } = await replicas();
    const { window } = await openReplica(server.url);
    expect([await window.usage(), window.rounds.isLoaded]).toEqual([await one.window.usage(), false]);
  });

  it("bring stored messages within bounds that were lowered, with marks", async () => {
    const { server, one } = await replicas();
    await one.send(...times(50, () => event("c", "x")));
    const smaller = await openReplica(server.url, { channelCapacity: 3 });
    expect(await smaller.read("a")).toMatchObject({ messages: { length: 4 }, lastEvictionWindowSeq: 49 });
    expect(await one.read("a")).toEqual(await smaller.read("a"));
  });
});
