// The part of OpenClaw's plugin API that is used here, so that the bundle needs nothing from OpenClaw itself.

export interface HistoryMessage {
  role?: string;
  provider?: string;
  stopReason?: string;
  timestamp?: number;
}

export interface PromptEvent {
  prompt?: string;
  /** What the user wrote this turn, without the text that the host builds around it. */
  currentUserMessage?: string;
  /** The session's history. */
  messages?: HistoryMessage[];
}

/** The end of one attempt of a run, successful or not. */
export interface OutputEvent {
  runId?: string;
  assistantTexts?: string[];
  lastAssistant?: HistoryMessage;
}

export interface SentEvent {
  to?: string;
  content?: string;
  success?: boolean;
  messageId?: string;
}

export interface RunContext {
  agentId?: string;
  sessionKey?: string;
  sessionId?: string;
  runId?: string;
  trigger?: string;
  /** The chat app, such as `telegram`. */
  channel?: string;
  chatId?: string;
  inputProvenance?: { sourceTool?: string; sourceSessionKey?: string };
  /** `assertActive` throws once the host has stopped waiting for this call. */
  hookInvocation?: { assertActive(): void };
  /** Only for a hook that asks to run after the tool policy. */
  toolAuthority?: { allows(toolName: string): boolean };
}

export interface SentContext {
  /** The chat app. */
  channelId?: string;
  conversationId?: string;
  sessionKey?: string;
}

export interface ToolFactoryContext {
  agentId?: string;
  sessionKey?: string;
  messageChannel?: string;
  nativeChannelId?: string;
  deliveryContext?: { to?: string };
  sandboxed?: boolean;
}

export interface HostTool {
  name: string;
  label: string;
  description: string;
  parameters: object;
  execute(callId: string, args: unknown): Promise<{ content: { type: "text"; text: string }[]; details?: object }>;
}

export type Injection = { prependContext: string } | { appendSystemContext: string };
type PromptHook = (event?: PromptEvent, context?: RunContext) => Promise<Injection | undefined>;

interface Hooks {
  before_prompt_build: PromptHook;
  llm_output(event: OutputEvent, context: RunContext): unknown;
  after_compaction(event: { compactedCount?: number }, context: RunContext): void;
  before_reset(event: unknown, context: RunContext): void;
  subagent_spawned(event: unknown, context: { childSessionKey?: string; requesterSessionKey?: string }): void;
  message_sent(event: SentEvent, context: SentContext): void;
}

export interface HostLogger {
  debug?(message: string): void;
  warn(message: string): void;
  error(message: string): void;
}

export interface HookPolicy {
  allowConversationAccess?: boolean;
  allowPromptInjection?: boolean;
  timeoutMs?: number;
  timeouts?: Record<string, number | undefined>;
}

/** The sections of OpenClaw's configuration that decide which session a message goes to. */
export interface RoutingConfig {
  session?: { scope?: string; groupScope?: string; mainKey?: string };
  bindings?: { agentId?: string; session?: { groupScope?: string } }[];
  agents?: ToolConfig["agents"];
}

interface ToolPolicy {
  profile?: string;
  allow?: string[];
  alsoAllow?: string[];
  deny?: string[];
}

/** The sections that decide which tools an agent has. */
export interface ToolConfig {
  tools?: ToolPolicy & { subagents?: { tools?: ToolPolicy } };
  agents?: { entries?: Record<string, { tools?: ToolPolicy }> };
}

export type HostConfig = RoutingConfig & ToolConfig;

interface SessionStore {
  getSessionEntry?(session: { agentId?: string; sessionKey: string }): { spawnedBy?: string } | undefined;
}

export interface PluginApi {
  pluginConfig?: Record<string, unknown>;
  config?: HostConfig & { plugins?: { entries?: Record<string, { hooks?: HookPolicy } | undefined> } };
  logger: HostLogger;
  runtime?: { agent?: { session?: SessionStore }; config?: { current?(): HostConfig } };
  on<Name extends keyof Hooks>(name: Name, hook: Hooks[Name], options?: { requiresToolAuthority: true }): void;
  registerTool?(factory: (context: ToolFactoryContext) => HostTool, options: { name: string }): void;
}
