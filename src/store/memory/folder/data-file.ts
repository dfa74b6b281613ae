// The SQLite file in a data folder. docs/design.md describes its format.
import { chmodSync, mkdirSync, readdirSync, rmSync, statfsSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Database from "libsql";
import { KiB, MiB } from "../../../protocol/limits.ts";
import type { RecordKey, RecordKind } from "../journal.ts";
import { FolderError } from "./folder-error.ts";

const FORMAT = 1;
const NAME = "window.db";
const PAGE_BYTES = 4 * KiB;
/** With less than this free, a write is refused before it is tried. */
const RESERVE_BYTES = 256 * KiB;
/** Rewriting a larger file would hold up turns, so that waits until the service stops. */
const QUICK_REWRITE_BYTES = 8 * MiB;

/** A record without JSON is deleted. */
export type RecordChange = [kind: RecordKind, tenant: string, key: RecordKey, json: (() => string) | undefined];

export class DataFile {
  readonly #folder: string;
  readonly #db: Database.Database;
  readonly #put: Database.Statement;
  readonly #delete: Database.Statement;
  /** SQLite zeroes what it deletes, but not always the copies that it left when it moved a row between pages. */
  #mayHoldScraps: boolean;

  /** Takes the folder for this process. Nothing that it holds is changed until `begin`. */
  constructor(folder: string) {
    this.#folder = folder;
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    this.#mayHoldScraps = this.#sizeOf(`${NAME}-wal`) !== undefined;
    const isNew = this.#sizeOf(NAME) === undefined && !this.#mayHoldScraps;
    // SQLite would take an empty file for a new one, and delete its log.
    if (!isNew && !this.#sizeOf(NAME)) throw new Error(`${NAME} is empty or missing`);
    if (isNew) create(join(folder, NAME));
    this.#db = new Database(join(folder, NAME));
    try {
      this.#db.exec("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT");
      const format = this.#pragma("user_version");
      if (Number(format) > FORMAT) throw new FolderError(`holds format ${format}, which needs a later release`);
      if (format !== FORMAT || this.#pragma("quick_check(1)") !== "ok") throw new Error(`${NAME} fails its check`);
      this.#put = this.#db.prepare("INSERT OR REPLACE INTO records VALUES (?, ?, ?, ?)");
      this.#delete = this.#db.prepare("DELETE FROM records WHERE kind = ? AND tenant = ? AND key = ?");
    } catch (error) {
      this.abandon();
      throw error;
    }
  }

  tenants(): string[] {
    const rows = this.#db.prepare("SELECT tenant FROM records WHERE kind = 'lineage'").raw().all() as [string][];
    return rows.map(([tenant]) => decodeURIComponent(tenant));
  }

  /** In the order of their keys. */
  *records<Record>(kind: RecordKind, tenant: string): Generator<Record> {
    const select = this.#db.prepare("SELECT json FROM records WHERE kind = ? AND tenant = ? ORDER BY key").raw();
    for (const [json] of select.iterate([kind, storedKey(tenant)]) as Iterable<[string]>) yield JSON.parse(json);
  }

  /** Readies the file for writing, with a log of about `logBytes`. */
  begin(logBytes: number): void {
    const pages = Math.ceil(logBytes / PAGE_BYTES);
    // NORMAL outlives the process but may lose the last moments to a power cut, which the next epoch gives away.
    this.#db.exec(`PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON;
      PRAGMA wal_autocheckpoint = ${pages}; PRAGMA journal_size_limit = ${2 * pages * PAGE_BYTES}`);
    const names = readdirSync(this.#folder);
    const own = names.filter((name) => name.startsWith(NAME));
    for (const name of own) this.#makePrivate(name, 0o600);
    // Never a folder that others use, such as /tmp.
    if (own.length === names.length) this.#makePrivate("", 0o700);
  }

  hasRoom(): boolean {
    const isFree = () => {
      const { bavail, bsize } = statfsSync(this.#folder);
      return bavail * bsize >= RESERVE_BYTES;
    };
    return isFree() || (this.#tidy("PRAGMA wal_checkpoint(TRUNCATE)") && isFree());
  }

  /** Writes all of the changes or none. */
  commit(changes: Iterable<RecordChange>): void {
    this.#db.exec("BEGIN");
    try {
      for (const [kind, tenant, key, json] of changes) {
        const place = [kind, storedKey(tenant), storedKey(key)];
        if (json) this.#put.run([...place, json()]);
        else this.#delete.run(place);
      }
      this.#db.exec("COMMIT");
    } finally {
      if (this.#db.inTransaction) this.#db.exec("ROLLBACK");
    }
  }

  /** Removes what was deleted from the bytes of the folder. */
  scrub(): void {
    this.#mayHoldScraps = !(Number(this.#sizeOf(NAME)) <= QUICK_REWRITE_BYTES && this.#tidy("VACUUM"));
    this.#tidy("PRAGMA wal_checkpoint(TRUNCATE)");
  }

  /** Gives back the room of a file that is mostly empty, as after a bound was lowered. */
  shrink(): void {
    if (2 * Number(this.#pragma("freelist_count")) <= Number(this.#pragma("page_count"))) return;
    this.#tidy("VACUUM; PRAGMA wal_checkpoint(TRUNCATE)");
  }

  /** Leaves one whole file. */
  close(): void {
    if (this.#mayHoldScraps) this.#tidy("VACUUM");
    // The library keeps the connection, and so its lock, until its statements are collected.
    this.#tidy("PRAGMA journal_mode = DELETE; PRAGMA locking_mode = NORMAL; PRAGMA user_version");
    this.#db.close();
  }

  /** For a start that fails. Closing would merge the log into a damaged file and delete it, so the process ends without. */
  abandon(): void {
    process.once("beforeExit", () => this.#db.open && process.exit());
  }

  /** Housekeeping, which a full disk may refuse without harm. */
  #tidy(sql: string): boolean {
    try {
      this.#db.exec(sql);
      return true;
    } catch {
      return false;
    }
  }

  #makePrivate(name: string, mode: number): void {
    const path = join(this.#folder, name);
    if (statSync(path).uid === process.getuid?.()) chmodSync(path, mode);
  }

  #pragma(name: string): unknown {
    return (this.#db.prepare(`PRAGMA ${name}`).raw().all() as unknown[][])[0]?.[0];
  }

  #sizeOf(name: string): number | undefined {
    return statSync(join(this.#folder, name), { throwIfNoEntry: false })?.size;
  }
}

function create(path: string): void {
  writeFileSync(path, "", { flag: "wx", mode: 0o600 });
  const db = new Database(path);
  try {
    db.exec(`BEGIN; PRAGMA user_version = ${FORMAT};
      CREATE TABLE records (kind TEXT, tenant TEXT, key, json TEXT NOT NULL, PRIMARY KEY (kind, tenant, key)); COMMIT`);
  } catch (error) {
    rmSync(path);
    throw error;
  } finally {
    db.close();
  }
}

/** An id may hold NUL, at which SQLite's text ends. */
function storedKey(key: RecordKey): RecordKey {
  return typeof key === "number" ? key : encodeURIComponent(key);
}
