import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Database from "libsql";
import { expect, it, onTestFinished } from "vitest";
import { isLogDamaged } from "../../src/store/sqlite/log-check.ts";
import { newFolder } from "./folder.ts";
import { times } from "./handle.ts";

const [HEADER, FRAME] = [32, 24 + 4096];

/** A log of several commits. The small cache makes a large write reach the log before its commit. */
function logged() {
  const folder = newFolder();
  const db = new Database(join(folder, "db"));
  onTestFinished(() => void db.close());
  db.exec("PRAGMA journal_mode = WAL; PRAGMA cache_size = 2; CREATE TABLE t (x)");
  const insert = (bytes: number) => db.exec(`INSERT INTO t VALUES (randomblob(${bytes}))`);
  times(5, () => insert(5000));
  const isDamaged = (bytes: Buffer) => {
    writeFileSync(join(folder, "copy"), bytes);
    return isLogDamaged(join(folder, "copy"));
  };
  return { db, insert, isDamaged, log: () => readFileSync(join(folder, "db-wal")) };
}

it("finds a flipped bit in any field of the header, or of a frame before the last commit", () => {
  const { log, isDamaged } = logged();
  const places = [...times(HEADER + 25, (at) => at), HEADER + 3 * FRAME + 2000, log().length - FRAME - 1];
  const missed = places.filter((at) => {
    const bytes = log();
    bytes[at] ^= 1;
    return !isDamaged(bytes);
  });
  expect(missed).toEqual([]);
});

it("takes a log that ends anywhere, also in zeroes", () => {
  const { log, isDamaged } = logged();
  const ends = times(40, (i) => HEADER + Math.floor((i * (log().length - HEADER)) / 39));
  expect([0, 10, ...ends].filter((end) => isDamaged(log().subarray(0, end)))).toEqual([]);
  expect(ends.filter((end) => isDamaged(log().fill(0, end)))).toEqual([]);
});

it.each([
  ["a rollback", "BEGIN; INSERT INTO t VALUES (randomblob(200000)); ROLLBACK"],
  ["a checkpoint", "PRAGMA wal_checkpoint(RESTART)"],
])("takes the frames that %s left behind a later write", (_cause, sql) => {
  const { db, insert, log, isDamaged } = logged();
  db.exec(sql);
  const { length } = log();
  insert(1);
  expect([log().length, isDamaged(log())]).toEqual([length, false]);
});

it("takes the torn commit of a refused write behind a later write", () => {
  const { insert, log, isDamaged } = logged();
  const { length } = log();
  insert(200_000);
  const torn = log().fill(0, log().length - 100);
  expect(isDamaged(torn)).toBe(false);
  // Another write's frame in place of its first.
  insert(1);
  log().copy(torn, length, log().length - FRAME);
  expect(isDamaged(torn)).toBe(false);
});
