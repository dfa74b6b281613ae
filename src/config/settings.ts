import { isIP } from "node:net";
import { parseDuration } from "../protocol/duration.ts";
import { parseStoreAddress } from "../store/valkey/address.ts";
import { oneOf, type Parse, parseBytes, parseSwitch, parseToken, SettingError, wholeNumber } from "./values.ts";

export interface Declaration<T = unknown> {
  variable: string;
  /** Secrets have none, because any user of the machine can read a command line. */
  flag?: string;
  help: string;
  default?: string;
  expected: string;
  parse: Parse<T>;
  /** Its value may hold a secret, so errors do not repeat it. */
  isPrivate?: boolean;
}

/** Each setting is declared here once, for its variable, its flag and the help. */
export const SETTINGS = {
  host: {
    variable: "CCW_HOST",
    flag: "--host <address>",
    help: "where to listen; beyond loopback this needs tokens",
    default: "127.0.0.1",
    expected: "an IP address or a host name, without a port",
    parse: (text) => (isIP(text) || /^[a-z0-9][a-z0-9._-]*$/i.test(text) ? text : undefined),
  },
  port: {
    variable: "CCW_PORT",
    flag: "--port <number>",
    help: "the port; 0 takes any free one",
    default: "8080",
    expected: "a whole number from 0 to 65535",
    parse: wholeNumber(0, 65_535),
  },
  channelCapacity: {
    variable: "CCW_CHANNEL_CAPACITY",
    flag: "--channel-capacity <count>",
    help: "messages kept for each channel",
    default: "1000",
    expected: "a whole number from 1 to 1000000",
    parse: wholeNumber(1, 1_000_000),
  },
  maxBytes: {
    variable: "CCW_MAX_BYTES",
    flag: "--max-bytes <size>",
    help: "room for each tenant's messages, overhead included",
    default: "256MiB",
    expected: "a size of at least 1KB, like 256MiB, 64MB or 1048576",
    parse: parseBytes,
  },
  ttl: {
    variable: "CCW_TTL",
    flag: "--ttl <duration>",
    help: "how long a message is kept",
    default: "30d",
    expected: "a duration with a unit, like 500ms, 90s, 24h, 30d or PT30M",
    parse: parseDuration,
  },
  history: {
    variable: "CCW_HISTORY",
    flag: "--history <duration|off>",
    help: "how long to keep what agents were told",
    default: "24h",
    expected: "off, or a duration with a unit, like 30m, 24h or 7d",
    parse: (text) => (text.toLowerCase() === "off" ? 0 : parseDuration(text)),
  },
  store: {
    variable: "CCW_STORE",
    flag: "--store <url>",
    help: "memory, or the URL of Valkey or Redis",
    default: "memory",
    expected:
      "memory, redis://host:port, rediss://host:port, redis+sentinel://h1:p,h2:p/name or redis+cluster://h1:p,h2:p",
    parse: (text) => (text.toLowerCase() === "memory" ? "memory" : parseStoreAddress(text)),
    isPrivate: true,
  },
  dataDir: {
    variable: "CCW_DATA_DIR",
    flag: "--data-dir <path|off>",
    help: "where everything is kept without Valkey: the user's data folder unless given, and nowhere if off",
    expected: "off, or the path of a folder",
    parse: (text) => (text.toLowerCase() === "off" ? "off" : text),
  },
  model: {
    variable: "CCW_MODEL",
    flag: "--model <name|folder|off>",
    help: "the embedding model, in ONNX form; off matches by words alone",
    default: "Xenova/all-MiniLM-L6-v2",
    expected: "off, a model's name on Hugging Face, or the path of its folder",
    parse: (text) => text,
  },
  wakes: {
    variable: "CCW_WAKES",
    flag: "--wakes <count>",
    help: "how often an agent may be woken in any hour",
    default: "20",
    expected: "a whole number from 0 to 10000",
    parse: wholeNumber(0, 10_000),
  },
  rateLimit: {
    variable: "CCW_RATE_LIMIT",
    flag: "--rate-limit <count>",
    help: "requests a second for each token",
    default: "off",
    expected: "off, or a whole number of requests a second from 1 up",
    parse: (text) => (text.toLowerCase() === "off" ? "off" : wholeNumber(1, 1e9)(text)),
  },
  logLevel: {
    variable: "CCW_LOG_LEVEL",
    flag: "--log-level <level>",
    help: "debug adds a line for each request",
    default: "info",
    expected: "trace, debug, info, warn, error, fatal or silent",
    parse: oneOf("trace", "debug", "info", "warn", "error", "fatal", "silent"),
  },
  tokensFile: {
    variable: "CCW_TOKENS_FILE",
    flag: "--tokens-file <path>",
    help: "a JSON array of {token, role, tenant?, agents?}",
    expected: "a path",
    parse: (text) => text,
    isPrivate: true,
  },
  allowAnonymous: {
    variable: "CCW_ALLOW_ANONYMOUS",
    flag: "--allow-anonymous [true|false]",
    help: "listen beyond loopback without tokens",
    default: "false",
    expected: "true or false",
    parse: parseSwitch,
  },
  adminToken: {
    variable: "CCW_ADMIN_TOKEN",
    help: "one bearer token for everything",
    expected: "printable ASCII without spaces",
    parse: parseToken,
    isPrivate: true,
  },
  webhookSecret: {
    variable: "CCW_WEBHOOK_SECRET",
    help: "the key of Qhorus's X-Qhorus-Signature",
    expected: "the secret that Qhorus signs with",
    parse: (text) => text,
    isPrivate: true,
  },
} as const satisfies Record<string, Declaration>;

type Declared = typeof SETTINGS;
type ValueOf<D extends Declaration> =
  NonNullable<ReturnType<D["parse"]>> | (D extends { default: string } ? never : undefined);

export type Settings = { [Name in keyof Declared]: ValueOf<Declared[Name]> };
export type Flags = Partial<Record<keyof Declared, string | boolean>>;

/** A flag outranks its variable. */
export function readSettings(env: Record<string, string | undefined>, flags: Flags = {}): Settings {
  if (/@|password=/i.test(String(flags.store))) {
    throw new SettingError("--store must not hold a password, which other users could read; set CCW_STORE instead");
  }
  const entries = Object.entries(SETTINGS).map(([name, declaration]: [string, Declaration]) => {
    const flag = flags[name as keyof Declared];
    const source =
      flag === undefined ? declaration.variable : `${declaration.flag?.split(" ")[0]} (${declaration.variable})`;
    return [name, readValue(declaration, source, flag?.toString() ?? env[declaration.variable] ?? declaration.default)];
  });
  return Object.fromEntries(entries);
}

function readValue({ parse, expected, isPrivate }: Declaration, source: string, given: string | undefined): unknown {
  if (given === undefined) return undefined;
  // An empty value is nearly always a template's unset variable. Taking the default could leave the service open.
  if (given.trim() === "") throw new SettingError(`${source} is empty; unset it, or give ${expected}`);
  const value = parse(given.trim());
  if (value !== undefined) return value;
  const shown = isPrivate ? "" : `, not "${given.slice(0, 60).replace(/[^ -~]/g, "?")}"`;
  throw new SettingError(`${source} must be ${expected}${shown}`);
}
