import type { ComponentChildren } from "preact";
import { useContext } from "preact/hooks";
import { Access } from "./access.tsx";
import { SERVICE_URL } from "./connection.ts";
import { UNSEEN } from "./foreign-text.tsx";

const DEFAULT_URL = "http://127.0.0.1:8080";
/** It finds ccw in a clone, a project or a global install, and never fetches a stranger's package of that name. */
const CCW = ["npx", "--no-install", "ccw"];
/** Keeps the token off the page, the clipboard and the shell's history. It is one line, so that `read` waits. */
const ASK_FOR_TOKEN = "printf 'Admin token: '; read -rs CCW_TOKEN; export CCW_TOKEN";

export function associate(agentId: string, channelId: string, tags: readonly string[] = []): string[] {
  return command(
    "associate",
    [agentId, channelId],
    tags.flatMap((tag) => ["--tag", tag]),
  );
}

export function dissociate(agentId: string, channelId: string): string[] {
  return command("dissociate", [agentId, channelId]);
}

export function sendHello(channelId: string): string[] {
  return command("send", [channelId, "Hello"], ["--from", "me"]);
}

function command(name: string, operands: string[], flags: string[] = []): string[] {
  const passesForFlag = operands.some((operand) => operand.startsWith("-"));
  const words = passesForFlag ? [...flags, "--", ...operands] : [...operands, ...flags];
  const address = SERVICE_URL === DEFAULT_URL ? [] : [`CCW_URL=${shellWord(SERVICE_URL)}`];
  return [...address, ...CCW, name, ...words.map(shellWord)];
}

/** Lines to paste into a shell, one at a time. */
export function Commands({ lines }: { lines: string[][] }) {
  const { hasToken } = useContext(Access);
  return (
    <div class="commands">
      {hasToken && <code class="command">{ASK_FOR_TOKEN}</code>}
      {lines.map((words) => (
        <code key={words.join()} class="command">
          {/* A box for each word keeps a line from breaking at a flag's hyphens. */}
          {words.map((word, index) => [index > 0 && " ", <span key={index}>{word}</span>])}
        </code>
      ))}
    </div>
  );
}

interface FixProps {
  title?: string;
  lines: string[][];
  children: ComponentChildren;
}

export function Fix({ title = "How to mend it", lines, children }: FixProps) {
  return (
    <details class="fix">
      <summary>{title}</summary>
      <p>{children}</p>
      <Commands lines={lines} />
    </details>
  );
}

/** An id can come from a link that anyone wrote, and the operator pastes the result into a shell. */
function shellWord(word: string): string {
  if (/^[\w@:./-]+$/.test(word)) return word;
  const escaped = (unseen: string) => `'$'${encodeURIComponent(unseen).replaceAll("%", "\\x")}''`;
  return `'${word.replaceAll("'", "'\\''").replace(UNSEEN, escaped)}'`;
}
