import { it } from "vitest";
import { checkAddedRecords, checkFixture, fixtureOf } from "../fixture.ts";
import { NOON } from "../handle.ts";
import { describeWithValkey, openReplica, startValkey } from "./harness.ts";
import { restoreInSameEpoch } from "./snapshot.ts";

describeWithValkey("Valkey's format 3", (program) => {
  it("opens its fixture whole, and goes on from it", async () => {
    const fixture = fixtureOf(new URL("./format-3.json", import.meta.url));
    const server = await startValkey(program);
    await restoreInSameEpoch(server, fixture.keys);
    const s = await openReplica(server.url, { ...fixture.bounds, clock: () => NOON });
    await checkAddedRecords(s, fixture);
    await checkFixture(s, fixture, "gap");
  });
});
