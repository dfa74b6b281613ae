import { expect, it } from "vitest";
import { checkFixture, fixtureOf } from "../fixture.ts";
import { NOON } from "../handle.ts";
import { describeWithValkey, openReplica, startValkey } from "./harness.ts";
import { restoreInSameEpoch } from "./snapshot.ts";

describeWithValkey("Valkey's format 3", (program) => {
  it("opens its fixture whole, and goes on from it", async () => {
    const fixture = fixtureOf(new URL("./format-3.json", import.meta.url));
    const server = await startValkey(program);
    await restoreInSameEpoch(server, fixture.keys);
    const s = await openReplica(server.url, { ...fixture.bounds, clock: () => NOON });
    const view = await s.window.view("a");
    expect([view.files, view.vectors.get(1)]).toEqual([[{ path: "src/menu.ts", at: NOON }], Int8Array.of(1, -2, 3)]);
    expect((await s.window.receipts([6])).get(6)).toEqual(["b"]);
    expect(await s.window.agents()).toMatchObject([{ lastActiveAt: NOON }, { lastActiveAt: NOON }]);
    await checkFixture(s, fixture, "gap");
  });
});
