import { homedir } from "node:os";
import { join } from "node:path";
import { HOOK_MS, type Host, onSessionStart, WAITER_SECONDS, wakeByExit } from "./host.ts";

/** An event has only the text that the model gets. */
const FAILURE = /^(<tool_use_error>|Claude requested permissions|Permission (to use|for this)|The user doesn't want)/;

export const claudeCode: Host = {
  name: "claude-code",
  title: "Claude Code",
  events: {
    SessionStart: { moments: onSessionStart },
    UserPromptSubmit: { moments: () => ["prompted"] },
    // It fires once for all the tool calls of an answer, failed ones included.
    PostToolBatch: { moments: () => ["requested", "answered", "toolReturned"] },
    // After the provider's refusal, StopFailure fires instead.
    Stop: { moments: () => ["requested", "answered", "finished", "stopped"] },
    StopFailure: { moments: () => ["stopped"] },
    SubagentStart: { moments: () => ["prompted"] },
    SubagentStop: { moments: () => ["requested", "answered", "stopped"] },
    SessionEnd: { moments: () => ["closed"] },
  },
  changingTools: ["Write", "Edit", "MultiEdit", "NotebookEdit"],
  hasFailed: ({ tool_response }) => typeof tool_response === "string" && FAILURE.test(tool_response),
  passesAgent: true,
  // An event's cwd follows the model's `cd`.
  folderVariable: "CLAUDE_PROJECT_DIR",
  goOn: { decision: "block", isPrompt: false },
  idleWaking: {
    events: ["SessionStart", "Stop", "StopFailure"],
    entry: { asyncRewake: true, timeout: WAITER_SECONDS },
    // `claude -p` is one of the SDK's entry points.
    canWait: () =>
      process.env.CLAUDE_CODE_SESSION_ATTENDED !== "0" && !process.env.CLAUDE_CODE_ENTRYPOINT?.startsWith("sdk"),
    wake: wakeByExit,
  },
  projectSettings: { hooks: ".claude/settings.local.json", mcp: ".mcp.json" },
  userSettings() {
    const folder = process.env.CLAUDE_CONFIG_DIR;
    return {
      hooks: join(folder || join(homedir(), ".claude"), "settings.json"),
      mcp: join(folder || homedir(), ".claude.json"),
    };
  },
  entries: { hook: { timeout: HOOK_MS.host / 1000 }, server: { type: "stdio" } },
  note: "Claude Code will ask whether you trust each folder, and before it first uses each tool.",
};
