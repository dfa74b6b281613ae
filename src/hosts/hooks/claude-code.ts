import type { Host, Moment } from "./host.ts";

/** Resuming restores the injected text with the rest of the conversation. */
const ON_START: Record<string, Moment[]> = { resume: [], compact: ["compacted"] };

export const claudeCode: Host = {
  title: "Claude Code",
  events: {
    SessionStart: { moments: ({ source = "" }) => ON_START[source] ?? ["forgot"] },
    UserPromptSubmit: { moments: () => ["prompted"] },
    // It fires once for all the tool calls of an answer, failed ones included.
    PostToolBatch: { moments: () => ["answered", "toolReturned"] },
    // Neither of the stops fires after the provider's refusal.
    Stop: { moments: () => ["answered", "stopped"] },
    SubagentStart: { moments: () => ["prompted"] },
    SubagentStop: { moments: () => ["answered"] },
  },
  files: { hooks: ".claude/settings.local.json", mcp: ".mcp.json" },
  allowsComments: false,
  timeoutUnitMs: 1000,
  notes: ["Claude Code will ask whether you trust this folder and the MCP server, and before it first uses each tool."],
};
