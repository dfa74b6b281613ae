import { readFileSync } from "node:fs";
import { expect } from "vitest";
import { event } from "../support/service.ts";
import type { handle } from "./handle.ts";

/** What a stored format's fixture must read as. Fixtures are never written again. */
export const fixtureOf = (url: URL) => JSON.parse(readFileSync(url, "utf8"));

/** For the fixtures that hold pins, sessions and history. `notice` is what reopening costs a session. */
export async function checkFixture(s: ReturnType<typeof handle>, fixture, notice: "gap" | "restart") {
  expect(await s.read("a")).toMatchObject(fixture.window);
  expect((await s.window.listAssociations({ limit: 100 })).items).toMatchObject(fixture.associations);
  expect((await s.window.listChannels({ limit: 100 })).items).toMatchObject(fixture.channels);
  expect(await s.history("a")).toMatchObject(fixture.history);

  expect(await s.confirm("a", fixture.history[0])).toBe(true);
  const replacing = event("c", "Orders are fine again.", { replaces: 1 });
  expect(await s.send(fixture.lastEvent, replacing)).toMatchObject({ accepted: 1, duplicates: 1 });
  expect((await s.read("a")).messages.filter(({ pinnedUntil }) => pinnedUntil)).toEqual([]);
  const { text, shown } = await s.turn("a", { recap: false });
  expect(text).toContain(`[${notice}]`);
  if (notice === "gap") expect(shown).toEqual([fixture.window.currentWindowSeq + 1]);

  for (const { channelId } of fixture.channels) await s.window.deleteChannel(channelId);
  expect([await s.window.usage(), await s.history("a")]).toMatchObject([{ bytes: 0, agents: 0, channels: 0 }, []]);
}

/** For the fixtures that also hold vectors, receipts, wakes and changed files, all of which concern the agent "b". */
export async function checkAddedRecords({ window }: ReturnType<typeof handle>, { added }) {
  const { vectors, receipts, files } = await window.view("b");
  const numbers = [...vectors].map(([windowSeq, each]) => [windowSeq, [...each]]);
  const { items } = await window.listAssociations({ limit: 100 });
  const agents = await window.rounds.read(({ activities }) =>
    items.map((each) => ({ ...each, ...activities.get(each.agentId) })),
  );
  expect({ vectors: numbers, receipts: [...receipts], files, agents }).toMatchObject(added);
  expect(await window.claimWake("b")).toMatchObject({ isWithheld: true });
}
