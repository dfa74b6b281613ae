import { homedir } from "node:os";
import { join } from "node:path";
import { KiB } from "../../../protocol/limits.ts";
import { textOf } from "../../state-files.ts";
import { HOOK_MS, type HookInput, type Host, type Moment, type ToolCall } from "./host.ts";

const SUB_AGENT_TOOL = "invoke_agent";
/** Gemini CLI cuts a tool's result at 64 KiB, and our text is at its end. */
const ROOMY_RESULT_BYTES = 32 * KiB;
const SETTINGS = ".gemini/settings.json";
/** In CI the host strips its variables from what it starts, but not those of an entry, which it expands when it loads. */
const env = Object.fromEntries(["CCW_AGENT", "CCW_TOKEN", "XDG_STATE_HOME"].map((name) => [name, `\${${name}:-}`]));

export const gemini: Host = {
  name: "gemini",
  title: "Gemini CLI",
  events: {
    // Even resuming can drop the injected text.
    SessionStart: { moments: () => ["forgot", "opened"] },
    BeforeAgent: { moments: () => ["prompted"] },
    BeforeModel: { moments: () => ["requested"] },
    // It fires for each chunk of an answer.
    AfterModel: { isRetired: true, moments: () => ["requested", "answered"] },
    BeforeTool: {
      matcher: `^${SUB_AGENT_TOOL}$`,
      moments: ({ tool_name }) => (tool_name === SUB_AGENT_TOOL ? ["answered", "delegated"] : []),
    },
    AfterTool: {
      moments(input) {
        const moment: Moment = input.tool_name === SUB_AGENT_TOOL ? "resumed" : "answered";
        return canCarryText(input) ? [moment, "toolReturned"] : [moment];
      },
    },
    AfterAgent: { moments: (input) => (endsInAnswer(input) ? ["answered", "finished", "stopped"] : ["stopped"]) },
  },
  changingTools: ["write_file", "replace"],
  hasFailed: (call) => Boolean(resultOf(call).error),
  passesAgent: true,
  // The host writes < and > as entities and leaves & alone, so a message could otherwise spell the frame as it arrives.
  escape: (text) => text.replace(/&(?=[lg]t;)/gi, "&amp;"),
  // PreCompress fires before every request, whether or not anything is compressed.
  summaryIn: ({ llm_request }) =>
    llm_request?.messages?.map(({ content }) => String(content)).find((text) => text.includes("<state_snapshot>")),
  goOn: { decision: "deny", isPrompt: true },
  projectSettings: { hooks: SETTINGS, mcp: SETTINGS },
  userSettings() {
    const path = join(process.env.GEMINI_CLI_HOME || homedir(), SETTINGS);
    return { hooks: path, mcp: path };
  },
  entries: { hook: { timeout: HOOK_MS.host, env }, server: { env } },
  allowsComments: true,
  note: "Gemini CLI will ask whether you trust each folder, and before it uses each tool.",
};

function resultOf({ tool_response }: ToolCall): { llmContent?: unknown; error?: unknown } {
  return tool_response ?? {};
}

/** Of a tool that failed, the model gets only the error's message. */
function canCarryText(call: ToolCall): boolean {
  const { error, llmContent = "" } = resultOf(call);
  return !error && Buffer.byteLength(JSON.stringify(llmContent)) <= ROOMY_RESULT_BYTES;
}

/** AfterAgent may follow the provider's refusal, with the words of the run's earlier answers. The transcript tells. */
function endsInAnswer({ prompt_response, transcript_path = "" }: HookInput): boolean {
  const speakers = textOf(transcript_path).match(/^\{"id":"[^"]*","timestamp":"[^"]*","type":"(?:user|gemini)"/gm);
  return prompt_response !== "[no response text]" && !speakers?.at(-1)?.endsWith('"user"');
}
