// The part of OpenClaw's plugin API that is used here, so that the bundle needs nothing from OpenClaw itself.

export interface PromptEvent {
  prompt?: string;
  /** What the user wrote this turn, without the text that the host builds around it. */
  currentUserMessage?: string;
  /** The session's history. */
  messages?: unknown[];
}

export interface TurnContext {
  agentId?: string;
  sessionKey?: string;
  sessionId?: string;
  runId?: string;
  /** `assertActive` throws once the host has stopped waiting for this call. */
  hookInvocation?: { assertActive(): void };
}

export type Injection = { prependContext: string } | { appendSystemContext: string };
export type PromptHook = (event?: PromptEvent, context?: TurnContext) => Promise<Injection | undefined>;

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

export interface PluginApi {
  pluginConfig?: Record<string, unknown>;
  config?: { plugins?: { entries?: Record<string, { hooks?: HookPolicy } | undefined> } };
  logger: HostLogger;
  on(name: "before_prompt_build", hook: PromptHook): void;
}
