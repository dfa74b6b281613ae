import { type Command, InvalidArgumentError, Option } from "commander";
import { ChannelClient } from "../client/client.ts";
import { directFetch } from "../client/direct-fetch.ts";
import { SETTINGS } from "../config/settings.ts";
import { parseDuration } from "../protocol/duration.ts";
import { EXIT, Failure } from "./failure.ts";

export const DEFAULT_URL = `http://${SETTINGS.host.default}:${SETTINGS.port.default}`;
const LONGEST_TIMEOUT_MS = 3_600_000;

export interface ConnectionOptions {
  url: string;
  timeout?: number;
}

export function urlOption(): Option {
  return new Option("--url <url>", "the service; its token is read from CCW_TOKEN").env("CCW_URL").default(DEFAULT_URL);
}

/** Adds a command that talks to the service. */
export function clientCommand(parent: Command, name: string, timeoutSeconds = 5): Command {
  return parent
    .command(name)
    .addOption(urlOption())
    .addOption(
      new Option("--timeout <duration>", "the longest wait for one reply")
        .argParser(parseTimeout)
        .default(timeoutSeconds * 1000, `${timeoutSeconds}s`),
    );
}

/** Never a flag, because any user of the machine can read a command line. */
export function givenToken(): string | undefined {
  return process.env.CCW_TOKEN?.trim() || undefined;
}

export function connect({ url, timeout }: ConnectionOptions): ChannelClient {
  try {
    return new ChannelClient({ baseUrl: url, token: givenToken(), timeoutMs: timeout, fetch: directFetch });
  } catch (error) {
    throw new Failure(`${(error as Error).message}; check --url, CCW_URL and CCW_TOKEN`, EXIT.usage);
  }
}

function parseTimeout(text: string): number {
  const ms = parseDuration(text);
  if (ms === undefined || ms > LONGEST_TIMEOUT_MS) {
    throw new InvalidArgumentError("Give a duration with a unit, like 500ms or 10s, up to 1h.");
  }
  return ms;
}
