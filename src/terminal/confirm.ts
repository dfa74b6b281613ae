import { createInterface } from "node:readline";
import { EXIT, Failure } from "./failure.ts";

/** Asks whether to make the changes that were just shown, and fails unless the answer is yes. */
export async function confirm(): Promise<void> {
  if (!process.stdin.isTTY) throw new Failure("nothing was changed; without a terminal, add --yes", EXIT.usage);
  if (!(await isAgreed())) throw new Failure("nothing was changed");
}

export async function isAgreed(): Promise<boolean> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await new Promise<string>((resolve) => {
    terminal.on("close", () => resolve("")).question("Go on? [y/N] ", resolve);
  });
  terminal.close();
  return /^y(es)?$/i.test(answer.trim());
}
