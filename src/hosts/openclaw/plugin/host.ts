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
  accountId?: string;
  /** Where the answer goes. It is the app's name if OpenClaw knows of no chat. */
  chatId?: string;
  senderId?: string;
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
  agentAccountId?: string;
  requesterSenderId?: string;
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

export interface ToolResult {
  content: { type: string; text?: string }[];
}

export interface ToolResultEvent {
  toolCallId: string;
  result: ToolResult;
}

export type Injection = { prependContext: string } | { appendSystemContext: string };
type PromptHook = (event?: PromptEvent, context?: RunContext) => Promise<Injection | undefined>;

interface Hooks {
  before_prompt_build: PromptHook;
  llm_output(event: OutputEvent, context: RunContext): unknown;
  model_call_started(event: { runId: string }): void;
  tool_result_persist(event: { toolCallId?: string; message: ToolResult }): { message: ToolResult } | undefined;
  after_compaction(event: { compactedCount?: number }, context: RunContext): void;
  before_reset(event: unknown, context: RunContext): void;
  subagent_spawned(event: unknown, context: { childSessionKey?: string; requesterSessionKey?: string }): void;
  message_sent(event: SentEvent, context: SentContext): void;
}

export interface HostLogger {
  debug?(message: string): void;
  info?(message: string): void;
  warn(message: string): void;
  error(message: string): void;
}

export interface HookPolicy {
  allowConversationAccess?: boolean;
  allowPromptInjection?: boolean;
  timeoutMs?: number;
  timeouts?: Record<string, number | undefined>;
}

interface ChatAccount {
  allowFrom?: (string | number)[];
  dm?: { allowFrom?: (string | number)[] };
}

/** The sections of OpenClaw's configuration that decide who may write, and to which session. */
export interface ChatConfig {
  commands?: { ownerAllowFrom?: (string | number)[] };
  /** By app. */
  channels?: Record<string, (ChatAccount & { accounts?: Record<string, ChatAccount | undefined> }) | undefined>;
  session?: { scope?: string; dmScope?: string; groupScope?: string };
  bindings?: { session?: { groupScope?: string } }[];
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

export type HostConfig = ChatConfig & ToolConfig;

export interface SessionRecord {
  spawnedBy?: string;
  /** The chat that wrote to the session last. */
  delivery?: {
    context?: { channel?: string; to?: string; accountId?: string };
    origin?: { chatType?: string; from?: string; to?: string; nativeChannelId?: string; nativeDirectUserId?: string };
  };
}

export interface Scheduler {
  list(options: { includeDisabled: boolean }): Promise<{ id: string; delivery?: JobDelivery }[]>;
}

interface JobDelivery {
  mode?: string;
  /** A webhook beside the chat. */
  completionDestination?: object;
}

/** Starts runs in any session, despite its name in the runtime. */
export interface Runner {
  run(request: { sessionKey: string; message: string; deliver: boolean }): Promise<{ runId: string }>;
  /** `timeout` is the end of the wait, or with `endedAt` that of the run. */
  waitForRun(request: { runId: string; timeoutMs: number }): Promise<{ status: string; endedAt?: number }>;
}

export interface Runtime {
  subagent?: Runner;
  agent?: {
    session?: { getSessionEntry?(session: { agentId?: string; sessionKey: string }): SessionRecord | undefined };
  };
  config?: { current?(): HostConfig };
  state?: { resolveStateDir?(): string };
}

export interface Service {
  id: string;
  start(context: { getCron?(): Scheduler | undefined }): void;
  stop?(): void;
}

export interface PluginApi {
  pluginConfig?: Record<string, unknown>;
  config?: HostConfig & { plugins?: { entries?: Record<string, { hooks?: HookPolicy } | undefined> } };
  logger: HostLogger;
  runtime?: Runtime;
  on<Name extends keyof Hooks>(name: Name, hook: Hooks[Name], options?: { requiresToolAuthority: true }): void;
  registerTool?(factory: (context: ToolFactoryContext) => HostTool, options: { name: string }): void;
  registerService?(service: Service): void;
  registerAgentToolResultMiddleware?(
    middleware: (event: ToolResultEvent, context: RunContext) => Promise<{ result: ToolResult } | undefined>,
    options: { runtimes: string[] },
  ): void;
}

export function agentIdsOf({ agents }: ToolConfig): string[] {
  return Object.keys(agents?.entries ?? { main: {} }).map((id) => id.toLowerCase());
}

export function agentOfSession(sessionKey: string): string | undefined {
  return /^agent:([^:]+):/.exec(sessionKey)?.[1];
}
