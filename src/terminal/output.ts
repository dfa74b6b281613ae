// Everything that the commands print passes through here, because much of it was written by others.

/** Control characters but tab and line feed, and those that reorder text or start a line. */
const UNSAFE = /(?![\t\n])[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu;

/** The escapes are JSON's, so a JSON text keeps its meaning. */
function printable(text: string): string {
  return text.replace(UNSAFE, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** For a name or a server's error, which must not pass for a line of its own. */
export function oneLine(text: string): string {
  return printable(text.replace(/[\t\n\r]+/g, " "));
}

/** Resolves once the text is written. After a failed write it never does: `exitOnClosedOutput` ends the process. */
export function print(text: string): Promise<void> {
  return new Promise((resolve) => {
    process.stdout.write(`${printable(text)}\n`, (error) => error || resolve());
  });
}

export function printJson(value: unknown): Promise<void> {
  return print(JSON.stringify(value));
}

/** One line on standard error. */
export function say(text: string): void {
  clearProgress();
  process.stderr.write(`ccw: ${oneLine(text)}\n`);
}

export function showProgress(text: string): void {
  if (!process.stderr.isTTY) return;
  clearProgress();
  process.stderr.write(oneLine(text));
}

export function clearProgress(): void {
  if (!process.stderr.isTTY) return;
  process.stderr.cursorTo(0);
  process.stderr.clearLine(0);
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** An id as it would be typed in a suggested command. */
export function shellWord(text: string): string {
  return /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
}
