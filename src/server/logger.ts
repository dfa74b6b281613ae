import { type Logger, destination as openDestination, pino } from "pino";
import type { Settings } from "../config/settings.ts";
import { MiB } from "../protocol/limits.ts";

const UNWRITTEN_BYTES = MiB;
const LAST_LINES_MS = 500;

export interface Log {
  logger: Logger;
  /** Writes what is left, or gives up on it, so that the process can end. */
  close(): void;
}

/** JSON lines for collectors; readable lines on a terminal. Lines are dropped while nobody reads them. */
export async function openLog(level: Settings["logLevel"], onDrop: () => void): Promise<Log> {
  const format = process.stdout.isTTY ? await readableFormat() : (line: string) => line;
  let isAbandoned = false;
  const output = openDestination({ sync: false, maxLength: UNWRITTEN_BYTES, retryEAGAIN: () => !isAbandoned });
  // A log that cannot be written, as on a full disk, is no reason to stop serving.
  output.on("drop", onDrop).on("error", () => {});

  let isClosed = false;
  // Only these three, because libraries hang whole commands and buffers on their errors.
  const err = ({ name, message, stack }: Error) => ({ type: name, message, stack });
  const logger = pino({ level, serializers: { err } }, { write: (line) => isClosed || output.write(format(line)) });

  function close(): void {
    isClosed = true;
    const deadline = setTimeout(() => {
      isAbandoned = true;
      output.destroy();
    }, LAST_LINES_MS);
    output.once("close", () => clearTimeout(deadline)).end();
  }
  return { logger, close };
}

async function readableFormat(): Promise<(line: string) => string> {
  const { prettyFactory } = await import("pino-pretty");
  return prettyFactory({ ignore: "pid,hostname", singleLine: true, translateTime: "SYS:HH:MM:ss" });
}
