// A hook's command as a host's shell must get it, and back.
import { shellWord } from "../../../terminal/output.ts";
import { CCW } from "../../program-path.ts";

/** A missing Node would give 127, for which Gemini CLI blocks the prompt. For 1, every host warns and goes on. */
const NEVER_BLOCKING = " || exit 1";
/** PowerShell takes the typographic quotes for quotes too. */
const POWERSHELL_QUOTE = /['‘’‚‛]/g;

/** On Windows it is for PowerShell. A waiter takes its shell's place, so that it can tell when its host has gone. */
export function commandLine(words: string[], isWaiter: boolean, platform = process.platform): string {
  if (platform === "win32") return `& ${words.map((word) => `'${word.replace(POWERSHELL_QUOTE, "$&$&")}'`).join(" ")}`;
  const line = words.map(shellWord).join(" ");
  return isWaiter ? `exec ${line}` : line + NEVER_BLOCKING;
}

/** The program and its arguments. */
export function wordsOf(line: string): string[] {
  if (line.startsWith("& ")) {
    const quoted = line.match(/'(?:[^']|'')*'/g) ?? [];
    return quoted.map((word) => word.slice(1, -1).replace(/(['‘’‚‛])\1/g, "$1"));
  }
  const command = line.replace(/^exec /, "").replace(NEVER_BLOCKING, "");
  const words = command.match(/(?:'[^']*'|\\.|[^\s'\\])+/g) ?? [];
  return words.map((word) => word.replace(/'([^']*)'|\\(.)/g, "$1$2"));
}

/** Whether set-up wrote these words, now or in a release, or a user did for `ccw` on their PATH. */
export function isOurHook(words: string[], hostName: string): boolean {
  const [program = "", script = ""] = words;
  const runsHook = (at: number) => words[at] === "hook" && words[at + 1] === hostName;
  if (runsHook(1)) return /(^|[\\/])ccw$/.test(program);
  const isOurScript = script === CCW || /[\\/]dist[\\/]cli[\\/]main\.js$/.test(script);
  return isOurScript && runsHook(2) && (words[4] === "--team" || (words[4] === "--agent" && words[6] === "--url"));
}

export function optionIn(words: string[], option: string): string | undefined {
  return words.includes(option) ? words[words.indexOf(option) + 1] : undefined;
}
