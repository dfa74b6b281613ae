import { mkdirSync, readFileSync, realpathSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import pRetry from "p-retry";
import lockfile from "proper-lockfile";
import writeFileAtomic from "write-file-atomic";
import { START } from "../protocol/cursor.ts";
import type { Cursor } from "../protocol/types.ts";
import { Failure, isSystemError } from "../terminal/failure.ts";
import { say } from "../terminal/output.ts";

/** A lock this old was left by a killed process. */
const ABANDONED_LOCK_MS = 3000;

/** A JSON object of cursors by agent id. A lost cursor only repeats messages, so damage never stops a briefing. */
export class CursorFile {
  readonly #path: string;

  constructor(path: string) {
    const found = statSync(path, { throwIfNoEntry: false });
    if (found && !found.isFile()) throw new Failure(`--cursor-file ${path} is not a regular file`);
    // Callers that come through different symbolic links must take the same lock.
    this.#path = found ? realpathSync(path) : path;
  }

  read(agentId: string): Cursor {
    const cursors = parseCursors(this.#bytes());
    if (!cursors) say(`${this.#path} holds no readable cursors; starting from the oldest message`);
    return cursors?.get(agentId) ?? START;
  }

  async write(agentId: string, cursor: Cursor): Promise<void> {
    try {
      mkdirSync(dirname(this.#path), { recursive: true });
      const unlock = await this.#lock();
      try {
        // Read again, since another agent's call may have written meanwhile.
        const bytes = this.#bytes();
        const cursors = (parseCursors(bytes) ?? this.#setAside(bytes)).set(agentId, cursor);
        writeFileAtomic.sync(this.#path, `${JSON.stringify(Object.fromEntries(cursors))}\n`);
      } finally {
        unlock();
      }
    } catch (error) {
      if (!isSystemError(error) && !isLocked(error)) throw error;
      throw new Failure(`cannot write ${this.#path} (${error.code}), so the next call repeats these messages`);
    }
  }

  #lock(): Promise<() => void> {
    return pRetry(() => lockfile.lockSync(this.#path, { realpath: false, stale: ABANDONED_LOCK_MS }), {
      retries: Number.POSITIVE_INFINITY,
      minTimeout: 5,
      maxTimeout: 100,
      randomize: true,
      maxRetryTime: 2 * ABANDONED_LOCK_MS,
      shouldRetry: ({ error }) => isLocked(error),
    });
  }

  #bytes(): Buffer {
    return statSync(this.#path, { throwIfNoEntry: false }) ? readFileSync(this.#path) : Buffer.alloc(0);
  }

  /** The path may have been a slip that named some other file. */
  #setAside(bytes: Buffer): Map<string, Cursor> {
    writeFileSync(`${this.#path}.bak`, bytes, { mode: 0o600 });
    say(`its old content is kept in ${this.#path}.bak`);
    return new Map();
  }
}

function isLocked(error: unknown): error is { code: string } {
  return error instanceof Error && "code" in error && error.code === "ELOCKED";
}

function parseCursors(bytes: Buffer): Map<string, Cursor> | undefined {
  try {
    const parsed = JSON.parse(bytes.toString().trim() || "{}");
    const entries = Object.entries<Cursor>(parsed);
    const isValid = typeof parsed === "object" && !Array.isArray(parsed) && entries.every(([, one]) => isCursor(one));
    return isValid ? new Map(entries) : undefined;
  } catch {
    return undefined;
  }
}

function isCursor({ since, epoch }: Cursor): boolean {
  return Number.isSafeInteger(since) && since >= 0 && (epoch === null || typeof epoch === "string");
}
