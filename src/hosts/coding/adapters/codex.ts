import { homedir } from "node:os";
import { join } from "node:path";
import { HOOK_MS, type Host, onSessionStart, WAITER_SECONDS } from "./host.ts";

const QUEUE_MS = 30_000;
/** Codex would otherwise put a long text into a file, and give the model a preview. */
const WHOLE_TEXT = { additionalContextLimit: 0 };

export const codex: Host = {
  name: "codex",
  title: "Codex",
  events: {
    SessionStart: { moments: onSessionStart, entry: WHOLE_TEXT },
    // It fires for sub-agents too.
    UserPromptSubmit: { moments: () => ["prompted"], entry: WHOLE_TEXT },
    PreModelRequest: { moments: ({ kind }) => (kind === "sampling" ? ["requested"] : []) },
    PostToolUse: { moments: () => ["answered", "toolReturned"], entry: WHOLE_TEXT },
    // Neither of the stops fires after the provider's refusal.
    Stop: { moments: () => ["requested", "answered", "finished", "stopped"] },
    SubagentStop: { moments: () => ["requested", "answered", "stopped"] },
    // Codex warns of a longer timeout here.
    SessionEnd: { moments: () => ["closed"], entry: { timeout: 3 } },
  },
  changingTools: ["apply_patch"],
  // Sessions can share a daemon, and then have the environment of whichever started it.
  passesAgent: false,
  goOn: { decision: "block", isPrompt: false },
  idleWaking: {
    events: ["Stop"],
    entry: { async: true, timeout: WAITER_SECONDS },
    wake(text, sessionId) {
      const args = ["queue", "--thread", sessionId, "--message", text];
      process
        .getBuiltinModule("node:child_process")
        .execFileSync("codex", args, { stdio: "ignore", timeout: QUEUE_MS });
      return 0;
    },
  },
  projectSettings: { hooks: ".codex/hooks.json", mcp: ".codex/config.toml" },
  userSettings() {
    const folder = process.env.CODEX_HOME || join(homedir(), ".codex");
    return { hooks: join(folder, "hooks.json"), mcp: join(folder, "config.toml") };
  },
  entries: {
    hook: { timeout: HOOK_MS.host / 1000 },
    // A deferred tool is one that the model must first search for.
    server: { env_vars: ["CCW_TOKEN", "XDG_STATE_HOME"], omit_tools_from: ["deferred"] },
  },
  note: "Codex runs no hook until you have trusted it: start Codex and review them once, with /hooks.",
};
