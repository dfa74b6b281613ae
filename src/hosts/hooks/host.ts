/** What a host's event tells about a session. One event may tell several things, in order. */
export type Moment =
  /** The host has dropped all that was injected. */
  | "forgot"
  /** It has summarised the conversation, in the middle of a run or between two. */
  | "compacted"
  | "prompted"
  /** The model has answered a request, and so got all that was injected before it. */
  | "answered"
  /** A tool's result is about to go to the model, and can carry text. */
  | "toolReturned"
  | "stopped"
  /** From here until "resumed", events may be a sub-agent's without saying so. */
  | "delegated"
  | "resumed";

/** The fields of a hook's standard input that we read. */
export interface HookInput {
  hook_event_name: string;
  session_id: string;
  agent_id?: string;
  prompt?: string;
  source?: string;
  tool_name?: string;
  tool_response?: { llmContent?: unknown; error?: unknown };
}

export interface Host {
  title: string;
  /** The events to register. `matcher` keeps the hook from being run for tools that do not concern it. */
  events: Record<string, { matcher?: string; moments(input: HookInput): Moment[] }>;
  /** The text as it must be handed over for the model to read it rightly. */
  escape?(text: string): string;
  /** Relative to the project's folder. They may be the same file. */
  files: { hooks: string; mcp: string };
  allowsComments: boolean;
  /** The unit of a hook's `timeout`. */
  timeoutUnitMs: number;
  /** What the user should know after set-up. */
  notes: string[];
}
