import { KiB } from "../../protocol/limits.ts";
import type { HookInput, Host, Moment } from "./host.ts";

const SUB_AGENT_TOOL = "invoke_agent";
/** Gemini CLI cuts a tool's result at 64 KiB, and our text is at its end. */
const ROOMY_RESULT_BYTES = 32 * KiB;

export const gemini: Host = {
  title: "Gemini CLI",
  events: {
    // Even resuming can drop the injected text.
    SessionStart: { moments: () => ["forgot"] },
    BeforeAgent: { moments: () => ["prompted"] },
    // It fires for each chunk of an answer, but AfterAgent may also follow the provider's refusal.
    AfterModel: { moments: () => ["answered"] },
    BeforeTool: {
      matcher: `^${SUB_AGENT_TOOL}$`,
      moments: ({ tool_name }) => (tool_name === SUB_AGENT_TOOL ? ["delegated"] : []),
    },
    AfterTool: {
      moments(input) {
        const moments: Moment[] = input.tool_name === SUB_AGENT_TOOL ? ["resumed"] : [];
        return canCarryText(input) ? [...moments, "toolReturned"] : moments;
      },
    },
  },
  // The host writes < and > as entities and leaves & alone, so a message could otherwise spell the frame as it arrives.
  escape: (text) => text.replace(/&(?=[lg]t;)/gi, "&amp;"),
  files: { hooks: ".gemini/settings.json", mcp: ".gemini/settings.json" },
  allowsComments: true,
  timeoutUnitMs: 1,
  notes: [
    "Gemini CLI will ask whether you trust this folder, warn of the new hooks, and ask before it uses each tool.",
    "The hooks name this machine's paths, so whoever else gets .gemini/settings.json must run this command too.",
  ],
};

/** Of a tool that failed, the model gets only the error's message. */
function canCarryText({ tool_response: { error, llmContent = "" } = {} }: HookInput): boolean {
  return !error && Buffer.byteLength(JSON.stringify(llmContent)) <= ROOMY_RESULT_BYTES;
}
