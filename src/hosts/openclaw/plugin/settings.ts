import { type Static, Type } from "@sinclair/typebox";
import { Errors } from "@sinclair/typebox/errors";
import { LIMITS } from "../../../protocol/limits.ts";
import { DEFAULT_URL } from "../../../terminal/environment.ts";

const SecretRef = Type.Object({ source: Type.String(), provider: Type.Optional(Type.String()), id: Type.String() });

/** The manifest's `configSchema` is made from this. */
export const PluginSettings = Type.Object({
  baseUrl: Type.String({ default: DEFAULT_URL, description: "Where the service listens" }),
  token: Type.Optional(
    Type.Union([Type.String(), SecretRef], {
      description: "If the service has tokens: one with the role agent, or reader if nothing is posted",
    }),
  ),
  timeoutMs: Type.Integer({ minimum: 1, default: 1000, description: "The longest that a turn waits for the service" }),
  maxChars: Type.Integer({
    minimum: LIMITS.briefingChars.min,
    maximum: LIMITS.briefingChars.max,
    default: LIMITS.briefingChars.default,
    description: "The most characters added to a prompt",
  }),
  mode: Type.Union([Type.Literal("recap"), Type.Literal("delta")], {
    default: "recap",
    description: "recap also repeats earlier messages, which OpenClaw forgets after each turn; delta shows each once",
  }),
  placement: Type.Union([Type.Literal("prompt"), Type.Literal("system")], {
    default: "prompt",
    description:
      "prompt goes before the user's message; system changes the system prompt and voids the provider's cache",
  }),
  local: Type.Boolean({ default: false, description: "Make briefings in the gateway, so that prompts stay there" }),
  wake: Type.Boolean({
    default: false,
    description: "Start a run when an agent is asked or answered. It spends money and acts with nobody watching",
  }),
  trusted: Type.Array(Type.String(), {
    default: [],
    description: "People and chats, such as telegram:4242, that may hear all of an agent's channels, as owners do",
  }),
  skipSessions: Type.Array(Type.String(), {
    default: [],
    description: "Session keys that get nothing, whoever hears them. * matches any text",
  }),
  shareChats: Type.Array(Type.String(), {
    default: [],
    description: "Group chats, such as telegram:-100500, in which agents see each other's replies. * matches any text",
  }),
  shareReplies: Type.Record(Type.String(), Type.String(), {
    default: {},
    description: "By agent id, the channel to which its final answers are posted",
  }),
});
export type PluginSettings = Static<typeof PluginSettings>;

/** OpenClaw validates against the manifest. A bad value that still gets here is reported, and its default used. */
export function readPluginSettings(config: Record<string, unknown>, report: (fault: string) => void): PluginSettings {
  const entries = Object.entries(PluginSettings.properties).map(([name, schema]) => {
    const value = config[name] ?? schema.default;
    if (value === undefined || !Errors(schema, value).First()) return [name, value];
    report(`the setting ${name} is not valid, so its default is used`);
    return [name, schema.default];
  });
  return Object.fromEntries(entries);
}

/** OpenClaw lower-cases agent ids, and people may not. */
export function replyChannelOf({ shareReplies }: PluginSettings, agentId: string): string | undefined {
  return Object.entries(shareReplies).find(([id]) => id.toLowerCase() === agentId)?.[1];
}
