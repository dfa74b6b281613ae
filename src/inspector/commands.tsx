import { SERVICE_URL } from "./connection.ts";
import { UNSEEN } from "./foreign-text.tsx";

const DEFAULT_URL = "http://127.0.0.1:8080";

export function AssociateCommand({ agentId = "AGENT_ID" }) {
  return <Command words={["associate", ...(agentId.startsWith("-") ? ["--"] : []), agentId, "CHANNEL_ID"]} />;
}

export function SendCommand() {
  return <Command words={["send", "CHANNEL_ID", "Hello", "--from", "me"]} />;
}

function Command({ words }: { words: string[] }) {
  const line = ["ccw", ...words.map(shellWord)];
  if (SERVICE_URL !== DEFAULT_URL) line.unshift(`CCW_URL=${shellWord(SERVICE_URL)}`);
  // A box for each word keeps a line from breaking at a flag's hyphens.
  return <code class="command">{line.map((word, index) => [index > 0 && " ", <span key={word}>{word}</span>])}</code>;
}

/** An id can come from a link that anyone wrote, and the operator pastes the result into a shell. */
function shellWord(word: string): string {
  if (/^[\w@:./-]+$/.test(word)) return word;
  const escaped = (unseen: string) => `'$'${encodeURIComponent(unseen).replaceAll("%", "\\x")}''`;
  return `'${word.replaceAll("'", "'\\''").replace(UNSEEN, escaped)}'`;
}
