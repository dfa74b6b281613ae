import { SERVICE_URL } from "./connection.ts";
import { h } from "./dom.ts";
import { UNSEEN } from "./foreign-text.ts";

const DEFAULT_URL = "http://127.0.0.1:8080";

export function associateCommand(agentId = "AGENT_ID"): HTMLElement {
  return command("associate", ...(agentId.startsWith("-") ? ["--"] : []), agentId, "CHANNEL_ID");
}

export function sendCommand(): HTMLElement {
  return command("send", "CHANNEL_ID", "Hello", "--from", "me");
}

function command(...words: string[]): HTMLElement {
  const line = ["ccw", ...words.map(shellWord)];
  if (SERVICE_URL !== DEFAULT_URL) line.unshift(`CCW_URL=${shellWord(SERVICE_URL)}`);
  // A box for each word keeps a line from breaking at a flag's hyphens.
  const boxes = line.map((word, index) => [index > 0 && " ", h("span", {}, word)]);
  return h("code", { class: "command" }, boxes);
}

/** An id can come from a link that anyone wrote, and the operator pastes the result into a shell. */
function shellWord(word: string): string {
  if (/^[\w@:./-]+$/.test(word)) return word;
  const escaped = (unseen: string) => `'$'${encodeURIComponent(unseen).replaceAll("%", "\\x")}''`;
  return `'${word.replaceAll("'", "'\\''").replace(UNSEEN, escaped)}'`;
}
