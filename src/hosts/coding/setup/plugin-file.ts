import { shellWord } from "../../../terminal/output.ts";
import { type Commands, SERVER } from "../adapters/host.ts";
import type { Entries } from "./entries.ts";
import { SettingsFile } from "./settings-file.ts";

const HEADING = "// Written by `ccw setup opencode`, which also removes it.";
const PLUGIN = new URL("../adapters/opencode-plugin.js", import.meta.url).href;

/** OpenCode's entry is a whole file. It loads the plugin from this installation, which adds the MCP server too. */
export function pluginEntries(path: string): Entries {
  const file = new SettingsFile(path);
  const isOurs = file.text.startsWith(HEADING);
  return {
    hooks() {
      try {
        const commands: Commands = JSON.parse(/^const commands = (.+);$/m.exec(file.text)?.[1] ?? "");
        return [{ event: "each event", words: commands.hook.map(String) }];
      } catch {
        return [];
      }
    },
    set(commands) {
      const text = commands ? sourceOf(commands) : "";
      if (text === file.text || (!commands && !isOurs)) return [];
      if (file.text.trim() !== "" && !isOurs) throw file.damaged("set-up did not write it; give it another name");
      file.text = text;
      if (!commands) return [{ file, line: "remove the plugin" }];
      const [hook, mcp] = [commands.hook, commands.mcp].map((words) => words.map(shellWord).join(" "));
      return [
        { file, line: `at each step, run ${hook}` },
        { file, line: `as the MCP server ${SERVER}, run ${mcp}` },
      ];
    },
  };
}

function sourceOf(commands: Commands): string {
  return `${HEADING}
const commands = ${JSON.stringify(commands)};
export const ChannelContext = async (host) => (await import(${JSON.stringify(PLUGIN)})).plugin(host, commands);
`;
}
