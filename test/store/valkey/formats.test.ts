import { expect, it } from "vitest";
import { keysOf } from "../../../src/store/valkey/keys.ts";
import { event } from "../../support/service.ts";
import { checkFixture, fixtureOf } from "../fixture.ts";
import { NOON } from "../handle.ts";
import { describeWithValkey, load, openReplica, startValkey } from "./harness.ts";

const [META] = keysOf("t");
const clock = () => NOON;

describeWithValkey("Valkey's stored formats", (program) => {
  it("opens the fixture of format 2 whole, and goes on from it", async () => {
    const fixture = fixtureOf(new URL("./format-2.json", import.meta.url));
    const server = await startValkey(program);
    await load(server, fixture.keys);
    await checkFixture(await openReplica(server, { ...fixture.bounds, clock }), fixture, "restart");
  });

  it.each([
    ["a pin", 0, { pinnedUntil: new Date(NOON + 1000).toISOString() }],
    ["a replacement", 0, { replaces: 1 }],
    ["a history entry", 1000, {}],
  ])("stays in format 1 through turns and refused fields, until %s", async (_cause, historyMs, fields) => {
    const server = await startValkey(program);
    const before = await openReplica(server, { historyMs: 0, clock });
    await before.associate("a", ["c"]);
    await before.send(event("c", "x", { replaces: 7, pinnedUntil: "soon" }));
    await before.turn("a");
    expect(await server.call("HGET", META, "format")).toBe("1");

    const after = await openReplica(server, { historyMs, clock });
    await after.send(event("c", "y", fields));
    await after.turn("a");
    expect(await server.call("HGET", META, "format")).toBe("2");
    await server.call("DEL", META);
    await after.window.usage();
    expect(await server.call("HGET", META, "format")).toBe("2");
  });
});
