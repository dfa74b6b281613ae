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
import { KiB, MiB } from "../../../protocol/limits.ts";
import type { RecordKey, RecordKind } from "../journal.ts";
import { FolderError } from "./folder-error.ts";
import { isLogDamaged } from "./log-check.ts";

const FORMAT = 1;
const NAME = "window.db";
const LOG = `${NAME}-wal`;
const PAGE_BYTES = 4 * KiB;
/** With less than this free, a write is refused before it is tried. */
const RESERVE_BYTES = 256 * KiB;
/** Rewriting a larger file would hold up turns, so that waits until the service stops. */
const QUICK_REWRITE_BYTES = 8 * MiB;
const utf8 = new TextDecoder();

/** A record without JSON is deleted. */
export type RecordChange = [kind: RecordKind, tenant: string, key: RecordKey, json: (() => string) | undefined];

export class DataFile {
  readonly #folder: string;
  readonly #inode: number;
  readonly #db: Database.Database;
  readonly #put: Database.Statement;
  readonly #delete: Database.Statement;
  /** SQLite zeroes what it deletes, but not always the copies that it left when it moved a row between pages. */
  #mayHoldScraps: boolean;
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
      const format = this.#pragma("user_version");
      if (Number(format) > FORMAT) throw new FolderError(`holds format ${format}, which needs a later release`);
      if (format !== FORMAT || this.#pragma("integrity_check(1)") !== "ok") throw new Error(`${NAME} fails its check`);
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

  *records<Record>(kind: RecordKind, tenant: string): Generator<Record> {
    for (const json of this.jsonOf(kind, tenant)) yield JSON.parse(utf8.decode(json));
  }

  /** Each record's JSON, in the order of their keys. */
  *jsonOf(kind: RecordKind, tenant: string): Generator<Uint8Array> {
    const select = this.#db.prepare(
      "SELECT CAST(json AS BLOB), crc FROM records WHERE kind = ? AND tenant = ? ORDER BY key",
    );
    for (const [blob, crc] of select.raw().iterate([kind, storedKey(tenant)]) as Iterable<[ArrayBuffer, number]>) {
      const bytes = new Uint8Array(blob);
      // SQLite checks only its own structure, and one changed letter could take the target off a message.
      if (crc32(bytes) !== crc) throw new Error("a record does not match its checksum");
      yield bytes;
    }
  }

  /** From here on the folder is ours to change. Its log will take about `logBytes`. */
  begin(logBytes: number): void {
    this.#logPages = Math.ceil(logBytes / PAGE_BYTES);
    const names = readdirSync(this.#folder);
    const own = names.filter((name) => name.startsWith(NAME));
    for (const name of own) this.#makePrivate(name, 0o600);
    // Never a folder that others use, such as /tmp.
    if (own.length === names.length) this.#makePrivate("", 0o700);
  }

  /** Throws, with the cause, where a write would fail or be lost. */
  assertWritable(): void {
    if (statSync(join(this.#folder, NAME)).ino !== this.#inode)
      throw new Error(`${NAME} was replaced; restart the service`);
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
  commit(changes: Iterable<RecordChange>): void {
    this.#db.exec("BEGIN");
    try {
      for (const [kind, tenant, key, json] of changes) {
        const place = [kind, storedKey(tenant), storedKey(key)];
        const text = json?.();
        if (text) this.#put.run([...place, text, crc32(text)]);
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
function storedKey(key: RecordKey): RecordKey {
  return typeof key === "number" ? key : encodeURIComponent(key);
}
