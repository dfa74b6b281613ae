import { type Command, Option } from "commander";
import { ChannelClient } from "../client/client.ts";
import { directFetch } from "../client/direct-fetch.ts";
import { durationArgument } from "./arguments.ts";
import { DEFAULT_URL, givenToken } from "./environment.ts";
import { EXIT, Failure } from "./failure.ts";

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
        .argParser(durationArgument(3_600_000, "500ms or 10s, up to 1h"))
        .default(timeoutSeconds * 1000, `${timeoutSeconds}s`),
    );
}

export function connect({ url, timeout }: ConnectionOptions, { retryRateLimited = true } = {}): ChannelClient {
  try {
    return new ChannelClient({
      baseUrl: url,
      token: givenToken(),
      timeoutMs: timeout,
      fetch: directFetch,
      retryRateLimited,
    });
  } catch (error) {
    throw new Failure(`${(error as Error).message}; check --url, CCW_URL and CCW_TOKEN`, EXIT.usage);
  }
}
