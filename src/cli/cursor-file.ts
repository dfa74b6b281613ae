import { mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { START } from "../protocol/cursor.ts";
import type { Cursor } from "../protocol/types.ts";
import { Failure, isSystemError } from "../terminal/failure.ts";
import { say } from "../terminal/output.ts";

/** A JSON object of cursors by agent id. A lost cursor only repeats messages, so damage never stops a briefing. */
export class CursorFile {
  readonly #path: string;

  constructor(path: string) {
    const found = statSync(path, { throwIfNoEntry: false });
    if (found && !found.isFile()) throw new Failure(`--cursor-file ${path} is not a regular file`);
    this.#path = path;
  }

  read(agentId: string): Cursor {
    const cursors = parseCursors(this.#bytes());
    if (!cursors) say(`${this.#path} holds no readable cursors; starting from the oldest message`);
    return cursors?.get(agentId) ?? START;
  }

  write(agentId: string, cursor: Cursor): void {
    try {
      // Read again, since another agent's call may have written meanwhile.
      const bytes = this.#bytes();
      const cursors = parseCursors(bytes) ?? this.#setAside(bytes);
      mkdirSync(dirname(this.#path), { recursive: true });
      writeFileAtomic.sync(this.#path, `${JSON.stringify(Object.fromEntries(cursors.set(agentId, cursor)))}\n`);
    } catch (error) {
      if (!isSystemError(error)) throw error;
      throw new Failure(`cannot write ${this.#path} (${error.code}), so the next call repeats these messages`);
    }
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
