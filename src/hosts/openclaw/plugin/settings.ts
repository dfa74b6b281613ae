import { LIMITS } from "../../../protocol/limits.ts";

export interface PluginSettings {
  baseUrl: string;
  token?: string;
  timeoutMs: number;
  maxChars: number;
  mode: "recap" | "delta";
  placement: "prompt" | "system";
  skipSessions: string[];
}

export interface SettingSchema {
  type: "string" | "integer" | "array";
  description: string;
  default?: unknown;
  enum?: string[];
  minimum?: number;
  maximum?: number;
  items?: { type: "string" };
}

/** The manifest's `configSchema` is made from this. */
export const SETTING_SCHEMAS: Record<keyof PluginSettings, SettingSchema> = {
  baseUrl: { type: "string", default: "http://127.0.0.1:8080", description: "Where the service listens" },
  token: { type: "string", description: "A reader token, if the service has tokens" },
  timeoutMs: {
    type: "integer",
    minimum: 1,
    default: 1000,
    description: "The longest that a turn waits for the service",
  },
  maxChars: {
    type: "integer",
    minimum: LIMITS.briefingChars.min,
    maximum: LIMITS.briefingChars.max,
    default: LIMITS.briefingChars.default,
    description: "The most characters added to a prompt",
  },
  mode: {
    type: "string",
    enum: ["recap", "delta"],
    default: "recap",
    description: "recap also repeats earlier messages, which OpenClaw forgets after each turn; delta shows each once",
  },
  placement: {
    type: "string",
    enum: ["prompt", "system"],
    default: "prompt",
    description:
      "prompt goes before the user's message; system changes the system prompt and voids the provider's cache",
  },
  skipSessions: {
    type: "array",
    items: { type: "string" },
    default: ["*:group:*", "*:channel:*", "*:room:*"],
    description: "Session keys that get nothing, because outsiders read their replies. * matches any text",
  },
};

/** OpenClaw validates against the manifest. A bad value that still gets here is reported, and its default used. */
export function readPluginSettings(config: Record<string, unknown>, report: (fault: string) => void): PluginSettings {
  const entries = Object.entries(SETTING_SCHEMAS).map(([name, schema]) => {
    const value = config[name] ?? schema.default;
    if (value === undefined || fits(value, schema)) return [name, value];
    report(`the setting ${name} is not valid, so its default is used`);
    return [name, schema.default];
  });
  return Object.fromEntries(entries);
}

function fits(value: unknown, { type, enum: choices, minimum = 0, maximum = Infinity }: SettingSchema): boolean {
  if (type === "array") return Array.isArray(value) && value.every((item) => typeof item === "string");
  if (type === "integer") return Number.isInteger(value) && Number(value) >= minimum && Number(value) <= maximum;
  return typeof value === "string" && (choices?.includes(value) ?? true);
}
