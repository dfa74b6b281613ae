import { cpSync, readdirSync, readFileSync, renameSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import Database from "libsql";
import { afterEach, expect, it, onTestFinished, vi } from "vitest";
import { DataFile } from "../../src/store/sqlite/data-file.ts";
import type { WindowOptions } from "../../src/window/options.ts";
import { contents } from "../support/app.ts";
import { event } from "../support/service.ts";
import { checkAddedRecords, checkFixture, fixtureOf } from "./fixture.ts";
import { newFolder, openFolder } from "./folder.ts";
import { BOUNDS, handle, NOON, times } from "./handle.ts";

afterEach(() => vi.restoreAllMocks());

async function start(path: string, options: Partial<WindowOptions> = {}) {
  const store = await openFolder(path, { ...BOUNDS, clock: () => NOON, ...options });
  let closing: Promise<void> | undefined;
  const close = () => (closing ??= store.close());
  onTestFinished(close);
  return { ...handle(store.tenant("t")), store, close };
}

function folderFrom(dump: string): string {
  const path = newFolder();
  const db = new Database(join(path, "window.db"));
  db.exec(readFileSync(new URL(dump, import.meta.url), "utf8"));
  db.close();
  return path;
}

const bytesIn = (path: string) =>
  readdirSync(path)
    .map((name) => readFileSync(join(path, name), "latin1"))
    .join();

it("opens the fixture of format 1 whole, and goes on from it", async () => {
  const path = folderFrom("folder-format-1.sql");
  const fixture = fixtureOf(new URL("./folder-format-1.json", import.meta.url));
  await checkFixture(await start(path, fixture.bounds), fixture, "gap");
});

it("opens the fixture of format 2 whole, and goes on from it", async () => {
  const fixture = fixtureOf(new URL("./folder-format-2.json", import.meta.url));
  const s = await start(folderFrom("folder-format-2.sql"), fixture.bounds);
  await checkAddedRecords(s, fixture);
  await checkFixture(s, fixture, "gap");
});

it("keeps what it changed in a folder of format 1, which it raises to format 2", async () => {
  const path = folderFrom("folder-format-1.sql");
  const { bounds } = fixtureOf(new URL("./folder-format-1.json", import.meta.url));
  const first = await start(path, bounds);
  await first.window.erase(4);
  await first.window.unpin(1);
  const { messages } = await first.read("a");
  await first.close();
  expect((await (await start(path, bounds)).read("a")).messages).toEqual(messages);
  // SQLite's header has the user version at this offset.
  expect(readFileSync(join(path, "window.db")).readUInt32BE(60)).toBe(2);
});

it("tells every session of a restart once, and new ones for a day", async () => {
  const [path, time] = [newFolder(), { now: NOON }];
  const first = await start(path);
  await first.associate("a", ["c"]);
  for (const session of ["main", "late"]) await first.turn("a", { session });
  await first.close();
  time.now += 5000;
  const s = await start(path, { clock: () => time.now });
  const isTold = async (session: string) => /^\[gap\]/m.test((await s.turn("a", { session })).text);
  expect([await isTold("main"), await isTold("main"), await isTold("new"), await isTold("new")]).toEqual([
    true,
    false,
    true,
    false,
  ]);
  time.now += 86_400_000;
  expect([await isTold("late"), await isTold("newer")]).toEqual([true, false]);
});

it("resets a reader and a session that were further on than a restored copy, though the counter has passed them", async () => {
  const [path, copy] = [newFolder(), newFolder()];
  const first = await start(path);
  await first.associate("a", ["c"]);
  await first.send(event("c", "kept"));
  await first.turn("a");
  // As a power cut or a snapshot leaves it, in the middle of an epoch.
  cpSync(path, copy, { recursive: true });
  await first.send(event("c", "lost"));
  const [{ epoch }, { turnId }] = [await first.read("a"), await first.turn("a")];

  const restored = await start(copy);
  await restored.send(...times(3, (i) => event("c", `new ${i}`)));
  expect((await restored.read("a", { since: 2, epoch })).cursorReset).toBe(true);
  expect(await restored.read("a", { since: 1, epoch })).toMatchObject({ cursorReset: false, messages: { length: 3 } });
  expect((await restored.offer("a", { after: turnId })).text).toMatch(/^\[restart\]/m);
});

it("does not take a turn from before a restore for the one that has its number now", async () => {
  const [path, copy] = [newFolder(), newFolder()];
  const first = await start(path);
  await first.associate("a", ["c"]);
  await first.turn("a");
  cpSync(path, copy, { recursive: true });
  const lost = await first.offer("a");

  const restored = await start(copy);
  await restored.send(event("c", "unseen"));
  await restored.offer("a");
  await expect(restored.confirm("a", lost)).rejects.toMatchObject({ code: "not_found" });
  expect((await restored.offer("a", { recap: false })).shown).toEqual([1]);
});

it("applies bounds that were lowered, with marks, and gives back the room", async () => {
  const path = newFolder();
  const before = await start(path);
  await before.associate("a", ["c"]);
  const pinnedUntil = new Date(NOON + 5000).toISOString();
  await before.send(
    event("c", "p".repeat(20_000), { pinnedUntil }),
    ...times(50, (i) => event("c", `${i}`.padEnd(20_000))),
  );
  await before.close();
  const after = await start(path, { channelCapacity: 3, maxBytes: 50_000 });
  expect(await after.read("a")).toMatchObject({ messages: { length: 2 }, lastEvictionWindowSeq: 49 });
  expect(bytesIn(path).length).toBeLessThan(3 * 50_000);
});

it("undoes a write that the disk refuses, goes on giving turns, and recovers", async () => {
  const path = newFolder();
  const s = await start(path, { channelCapacity: 1 });
  await s.associate("a", ["c"]);
  await s.send(event("c", "kept"));
  const before = await s.read("a");
  const commit = vi.spyOn(DataFile.prototype, "commit").mockImplementation(() => {
    throw new Error("database or disk is full");
  });
  const writes = await Promise.allSettled([
    s.send(event("c", "refused")),
    s.associate("b", ["c"]),
    s.window.deleteChannel("c"),
  ]);
  expect(writes.map(({ reason }) => reason.code)).toEqual(times(3, () => "store_unavailable"));
  expect([await s.read("a"), await s.window.association("b")]).toEqual([before, undefined]);
  expect(await s.offer("a")).toMatchObject({ turnId: null, shown: [1] });

  commit.mockRestore();
  await s.send(event("c", "next"));
  const texts = [(await s.turn("a")).text, (await s.turn("a")).text];
  expect(texts.map((text) => text.includes("[gap]"))).toEqual([true, false]);
  await s.close();
  expect((await (await start(path)).read("a")).messages).toMatchObject([{ windowSeq: 2, content: "next" }]);
});

it("keeps a session fresh through later writes that the disk refuses, and writes that down once it can", async () => {
  const path = newFolder();
  const s = await start(path);
  await s.associate("a", ["c"]);
  await s.send(event("c", "kept"));
  await s.turn("a", { recap: false });
  const commit = vi.spyOn(DataFile.prototype, "commit").mockImplementation(() => {
    throw new Error("database or disk is full");
  });
  await s.offer("a", { recap: false, fresh: true });
  await expect(s.send(event("c", "refused"))).rejects.toMatchObject({ code: "store_unavailable" });
  expect((await s.offer("a", { recap: false })).shown).toEqual([1]);

  commit.mockRestore();
  await s.send(event("c", "next"));
  await s.close();
  expect((await (await start(path)).offer("a", { recap: false })).shown).toEqual([1, 2]);
});

it("takes back a refused write without reading the file again", async () => {
  const s = await start(newFolder());
  await s.associate("a", ["c"]);
  const reads = vi.spyOn(DataFile.prototype, "recordsOf");
  vi.spyOn(DataFile.prototype, "commit").mockImplementationOnce(() => {
    throw new Error("disk I/O error");
  });
  await expect(s.send(event("c", "refused"))).rejects.toMatchObject({ code: "store_unavailable" });
  await s.send(event("c", "taken"));
  expect([contents(await s.read("a")), reads.mock.calls]).toEqual([["taken"], []]);
});

it("knows that its folder was deleted before any write shows it", async () => {
  const path = newFolder();
  const { store } = await start(path);
  expect(store.fault).toBeUndefined();
  rmSync(path, { recursive: true });
  expect(store.fault).toMatch(/deleted or replaced/);
  expect(store.fault).not.toContain(path);
});

it("refuses writes once its file was replaced under it", async () => {
  const path = newFolder();
  const s = await start(path);
  cpSync(join(path, "window.db"), join(path, "copy"));
  renameSync(join(path, "copy"), join(path, "window.db"));
  await expect(s.send(event("c", "x"))).rejects.toMatchObject({ code: "store_unavailable" });
});

it("is private, and keeps no byte of a deleted channel, even of rows that were moved about", async () => {
  const path = join(newFolder(), "new");
  const s = await start(path, { channelCapacity: 150 });
  await s.associate("a", ["case-tangerine", "other"]);
  for (let round = 0; round < 40; round++) {
    const channelIds = times(30, (i) => ((i * i + round) % 3 ? "other" : "case-tangerine"));
    await s.send(...channelIds.map((id, i) => event(id, `${id} `.repeat(1 + ((i * 37 + round) % 60)))));
  }
  await s.turn("a");
  await s.window.deleteChannel("case-tangerine");
  expect(bytesIn(path)).not.toContain("tangerine");
  expect(contents(await s.read("a"))).toHaveLength(150);
  expect(
    [path, ...readdirSync(path).map((name) => join(path, name))].map((each) => statSync(each).mode & 0o077),
  ).toEqual([0, 0, 0]);
});
