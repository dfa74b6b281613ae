// The SQLite file in a data folder. docs/design.md describes its format.

import {
  accessSync,
  chmodSync,
  constants,
  linkSync,
  mkdirSync,
  readdirSync,
  rmSync,
  statfsSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { crc32 } from "node:zlib";
import Database from "libsql";
import { KiB, MiB } from "../../protocol/limits.ts";
import type { RecordChange } from "../../window/records.ts";
import { FolderError } from "./folder-error.ts";
import { isLogDamaged } from "./log-check.ts";

const FORMAT = 2;
/** Format 1 had fewer kinds of record, and kept keys that are numbers as numbers. */
const FROM_FORMAT_1 = `UPDATE records SET key = CAST(CAST(key AS INTEGER) AS TEXT) WHERE typeof(key) <> 'text';
  PRAGMA user_version = ${FORMAT}`;
const NAME = "window.db";
const LOG = `${NAME}-wal`;
const PAGE_BYTES = 4 * KiB;
/** With less than this free, a write is refused before it is tried. */
const RESERVE_BYTES = 256 * KiB;
/** Rewriting a larger file would hold up turns, so that waits until the service stops. */
const QUICK_REWRITE_BYTES = 8 * MiB;
const utf8 = new TextDecoder();

export class DataFile {
  readonly #folder: string;
  readonly #inode: number;
  readonly #db: Database.Database;
  readonly #put: Database.Statement;
  readonly #delete: Database.Statement;
  /** SQLite zeroes what it deletes, but not always the copies that it left when it moved a row between pages. */
  #mayHoldScraps: boolean;
  /** As a JSON list. Naming them lets a tenant be read through the index. */
  readonly #kinds: string;
  #format: number;
  #logPages = 0;
  #isLogging = false;

  /** Takes the folder, an absolute path, for this process. Nothing that it holds is changed until `begin`. */
  constructor(folder: string) {
    this.#folder = folder;
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    accessSync(folder, constants.W_OK);
    this.#mayHoldScraps = this.#sizeOf(LOG) !== undefined;
    const isNew = this.#sizeOf(NAME) === undefined && !this.#mayHoldScraps;
    // SQLite would take an empty file for a new one, and delete its log.
    if (!isNew && !this.#sizeOf(NAME)) throw new Error(`${NAME} is empty or missing`);
    if (isNew) create(join(folder, NAME));
    this.#inode = statSync(join(folder, NAME)).ino;
    this.#db = new Database(join(folder, NAME));
    try {
      this.#db.exec("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT");
      // Only with the lock, since a running service's log changes while it is read.
      if (this.#sizeOf(LOG) && isLogDamaged(join(folder, LOG))) {
        throw new FolderError(
          `has a damaged ${LOG} and was left as it is; restore a copy, or move that file away to start without the latest changes`,
        );
      }
      const format = Number(this.#value("PRAGMA user_version"));
      this.#format = format;
      if (format > FORMAT) throw new FolderError(`holds format ${format}, which needs a later release`);
      if (format < 1 || this.#value("PRAGMA integrity_check(1)") !== "ok") throw new Error(`${NAME} fails its check`);
      this.#kinds = String(this.#value("SELECT json_group_array(kind) FROM (SELECT DISTINCT kind FROM records)"));
      this.#put = this.#db.prepare("INSERT OR REPLACE INTO records VALUES (?, ?, ?, ?, ?)");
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

  *recordsOf(tenant: string): Generator<RecordChange> {
    const select = this.#db.prepare(`SELECT kind, key, CAST(json AS BLOB), crc FROM records
      WHERE kind IN (SELECT value FROM json_each(?)) AND tenant = ?`);
    type Row = [kind: string, key: string | number, json: ArrayBuffer, crc: number];
    for (const [kind, key, blob, crc] of select.raw().iterate([this.#kinds, stored(tenant)]) as Iterable<Row>) {
      const bytes = new Uint8Array(blob);
      // SQLite checks only its own structure, and one changed letter could take the target off a message.
      if (crc32(bytes) !== crc) throw new Error("a record does not match its checksum");
      yield [kind, decodeURIComponent(String(key)), utf8.decode(bytes)];
    }
  }

  /** From here on the folder is ours to change. Its log will take about `logBytes`. */
  begin(logBytes: number): void {
    this.#logPages = Math.ceil(logBytes / PAGE_BYTES);
    // Rewriting the file takes a copy of it, which must lie neither in memory nor in a folder that others use.
    this.#tidy(`PRAGMA temp_store = FILE; PRAGMA temp_store_directory = '${this.#folder.replaceAll("'", "''")}'`);
    const names = readdirSync(this.#folder);
    const own = names.filter((name) => name.startsWith(NAME));
    for (const name of own) this.#makePrivate(name, 0o600);
    // Never a folder that others use, such as /tmp.
    if (own.length === names.length) this.#makePrivate("", 0o700);
  }

  /** Throws, with the cause, where a write would fail or be lost. */
  assertWritable(): void {
    if (statSync(join(this.#folder, NAME), { throwIfNoEntry: false })?.ino !== this.#inode)
      throw new Error(`${NAME} was deleted or replaced; restart the service`);
    const hasRoom = () => {
      const { bavail, bsize } = statfsSync(this.#folder);
      return bavail * bsize >= RESERVE_BYTES;
    };
    if (!hasRoom() && !(this.#tidy("PRAGMA wal_checkpoint(TRUNCATE)") && hasRoom()))
      throw new Error("the disk is full");
    if (this.#isLogging) return;
    // Not at the start, which must succeed on a full disk. NORMAL outlives the process but may lose the last moments
    // to a power cut, which the next epoch gives away.
    this.#db.exec(`PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON;
      PRAGMA wal_autocheckpoint = ${this.#logPages}; PRAGMA journal_size_limit = ${2 * this.#logPages * PAGE_BYTES}`);
    this.#isLogging = true;
  }

  /** Writes all of the changes or none. */
  commit(tenant: string, changes: readonly RecordChange[]): void {
    this.#db.exec("BEGIN");
    try {
      if (this.#format === 1) this.#db.exec(FROM_FORMAT_1);
      for (const [kind, key, json] of changes) {
        const place = [kind, stored(tenant), stored(key)];
        if (json) this.#put.run([...place, json, crc32(json)]);
        else this.#delete.run(place);
      }
      this.#db.exec("COMMIT");
      this.#format = FORMAT;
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
    if (2 * Number(this.#value("PRAGMA freelist_count")) <= Number(this.#value("PRAGMA page_count"))) return;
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

  #value(query: string): unknown {
    return (this.#db.prepare(query).raw().all() as unknown[][])[0]?.[0];
  }

  #sizeOf(name: string): number | undefined {
    return statSync(join(this.#folder, name), { throwIfNoEntry: false })?.size;
  }
}

/** Under another name first, so that a start which is cut short leaves no file that looks damaged. */
function create(path: string): void {
  const draft = `${path}.new-${process.pid}`;
  try {
    writeFileSync(draft, "", { mode: 0o600 });
    const db = new Database(draft);
    db.exec(`PRAGMA journal_mode = OFF; PRAGMA user_version = ${FORMAT};
      CREATE TABLE records (kind TEXT, tenant TEXT, key, json TEXT, crc INTEGER, PRIMARY KEY (kind, tenant, key))`);
    db.close();
    linkSync(draft, path);
  } finally {
    rmSync(draft, { force: true });
  }
}

/** An id may hold NUL, at which SQLite's text ends. */
function stored(id: string): string {
  return encodeURIComponent(id);
}
