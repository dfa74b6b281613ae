import { homedir } from "node:os";
import { join } from "node:path";
import { type Host, wakeByExit } from "./host.ts";

const PLUGIN = "plugins/channel-context.js";

/** OpenCode has plugins instead of hooks. Ours, in opencode-plugin.ts, runs the hook with these events. */
export const openCode: Host = {
  name: "opencode",
  title: "OpenCode",
  events: {
    Prompt: { moments: () => ["prompted"] },
    Answer: { moments: () => ["requested", "answered"] },
    Tool: { moments: () => ["toolReturned"] },
    Compacted: { moments: () => ["forgot"] },
    Idle: { moments: () => ["stopped"] },
    Deleted: { moments: () => ["closed"] },
  },
  changingTools: ["write", "edit", "apply_patch"],
  passesAgent: true,
  idleWaking: { events: ["Idle"], entry: {}, wake: wakeByExit },
  projectSettings: { hooks: join(".opencode", PLUGIN), mcp: join(".opencode", PLUGIN) },
  userSettings() {
    const path = join(process.env.XDG_CONFIG_HOME || join(homedir(), ".config"), "opencode", PLUGIN);
    return { hooks: path, mcp: path };
  },
  entries: {},
  note: "OpenCode uses the tools without asking, unless its permissions say otherwise.",
};
