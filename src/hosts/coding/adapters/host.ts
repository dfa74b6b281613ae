/** The name of our MCP server in every host. */
export const SERVER = "channel-context";

/** Each is well short of the next. A host ignores a hook that it had to stop, and that text must never be confirmed. */
export const HOOK_MS = { service: 2500, process: 4000, host: 10_000 } as const;

/** A waiter ends with its session. This is about the longest timeout that a host's timer takes. */
export const WAITER_SECONDS = 20 * 86_400;

/** What a host's event tells about a session. One event may tell several things, in order. */
export type Moment =
  /** The session is open, and waits for its person. */
  | "opened"
  /** The host has dropped all that was injected. */
  | "forgot"
  /** It has summarised the conversation, in the middle of a run or between two. */
  | "compacted"
  | "prompted"
  /** A request goes to the model, with all that was injected. */
  | "requested"
  /** The model has answered the last request. That says nothing of a text which was injected since. */
  | "answered"
  /** A tool's result is about to go to the model, and can carry text. */
  | "toolReturned"
  /** The run has come to its end, and the host can be told to go on. */
  | "finished"
  /** The run is over, however it ended. */
  | "stopped"
  | "closed"
  /** From here until "resumed", events may be a sub-agent's without saying so. */
  | "delegated"
  | "resumed";

export interface ToolCall {
  tool_name?: string;
  tool_input?: Record<string, unknown> | null;
  tool_response?: unknown;
}

/** The fields of a hook's standard input that we read. */
export interface HookInput extends ToolCall {
  hook_event_name: string;
  session_id: string;
  /** A sub-agent's. */
  agent_id?: string;
  /** Codex's events about a request name a sub-agent only so. For the session itself it is `session_id`. */
  thread_id?: string;
  cwd?: string;
  prompt?: string;
  prompt_response?: string;
  source?: string;
  kind?: string;
  transcript_path?: string;
  llm_request?: { messages?: { content?: unknown }[] };
  tool_calls?: ToolCall[];
}

export interface HostEvent {
  moments(input: HookInput): Moment[];
  /** Keeps the hook from being run for tools that do not concern it. */
  matcher?: string;
  /** Further fields of its entry in the settings. */
  entry?: object;
  /** Only entries of an earlier set-up name it. */
  isRetired?: boolean;
}

/** How a session is woken while idle, by a second hook that waits in the background. */
interface IdleWaking {
  events: string[];
  /** The fields that make an entry run in the background. */
  entry: object;
  /** False where the host would wait for the hook before it exits. */
  canWait?(): boolean;
  /** Gives the exit code. */
  wake(text: string, sessionId: string): number;
}

/** What a host runs, each as a program and its arguments. */
export interface Commands {
  hook: string[];
  mcp: string[];
}

/** The files that hold our entries. They may be the same. */
export interface SettingsPaths {
  hooks: string;
  mcp: string;
}

export interface Host {
  name: string;
  title: string;
  events: Record<string, HostEvent>;
  /** The tools whose path is a file that they change. */
  changingTools: string[];
  /** For a host that also reports the calls which failed or were refused. */
  hasFailed?(call: ToolCall): boolean;
  /** Whether CCW_AGENT is surely the session's own. */
  passesAgent: boolean;
  /** The variable that names the folder in which the session began, where its tools run. */
  folderVariable?: string;
  /** The text as it must be handed over for the model to read it rightly. */
  escape?(text: string): string;
  /** For a host that has no event for a compaction: the summary in the conversation that this event shows. */
  summaryIn?(input: HookInput): string | undefined;
  /** How a finished run is told to go on, and whether the prompt's hook then runs. */
  goOn?: { decision: string; isPrompt: boolean };
  idleWaking?: IdleWaking;
  /** Relative to a project's folder. */
  projectSettings: SettingsPaths;
  userSettings(): SettingsPaths;
  /** The fields beside the command in each hook's entry, and in the MCP server's. */
  entries: { hook?: object; server?: object };
  allowsComments?: boolean;
  /** What the user should know after set-up. */
  note: string;
}

/** Claude Code's way, which our OpenCode plugin follows. */
export function wakeByExit(text: string): number {
  process.stderr.write(text);
  return 2;
}

/** For hosts that restore the injected texts with the rest of a conversation. */
export function onSessionStart({ source }: HookInput): Moment[] {
  if (source === "compact") return ["compacted"];
  return source === "resume" ? ["opened"] : ["forgot", "opened"];
}
