import { constants, createReadStream, openSync, statSync } from "node:fs";
import { Socket } from "node:net";
import { addAbortSignal, type Readable } from "node:stream";
import { Refusal } from "../../protocol/problem.ts";
import { Failure, isSystemError } from "../../terminal/failure.ts";
import { counted, showProgress } from "../../terminal/output.ts";
import { type Outgoing, readEvents } from "./event-reader.ts";

/** The messages of a file, or of standard input for "-". A regular file gives none unless all are valid. */
export async function* readInput(path: string, signal: AbortSignal): AsyncGenerator<Outgoing[], void> {
  const name = path === "-" ? "standard input" : path;
  const read = (stream: Readable) => readEvents(addAbortSignal(signal, stream));
  try {
    if (path === "-") return yield* read(process.stdin);
    if (statSync(path).isFile()) {
      // The file can then be mended and sent again without repeating its first part.
      let count = 0;
      for await (const messages of read(createReadStream(path))) {
        count += messages.length;
        showProgress(`Checked ${counted(count, "message")}`);
      }
    }
    yield* read(open(path));
  } catch (error) {
    if (error instanceof Refusal) throw new Failure(`${name}, ${error.message.replace(/^index \d+, /, "")}`);
    if (isSystemError(error)) throw new Failure(`cannot read ${name} (${error.code})`);
    throw error;
  }
}

/** A file stream cannot be stopped while it waits on a named pipe, and a socket can. */
function open(path: string): Readable {
  if (!statSync(path).isFIFO()) return createReadStream(path);
  return new Socket({ fd: openSync(path, constants.O_RDONLY | constants.O_NONBLOCK), writable: false });
}
