import { type Logger, pino } from "pino";
import type { Settings } from "../config/settings.ts";

/** JSON lines for collectors; readable lines on a terminal. */
export async function createLogger(level: Settings["logLevel"]): Promise<Logger> {
  // Only these three, because libraries hang whole commands and buffers on their errors.
  const err = ({ name, message, stack }: Error) => ({ type: name, message, stack });
  const options = { level, serializers: { err } };
  if (!process.stdout.isTTY) return pino(options);
  const { build } = await import("pino-pretty");
  return pino(options, build({ ignore: "pid,hostname", singleLine: true, translateTime: "SYS:HH:MM:ss", sync: true }));
}
