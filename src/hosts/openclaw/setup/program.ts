import { execFile } from "node:child_process";
import { stripVTControlCharacters } from "node:util";
import { givenToken } from "../../../terminal/environment.ts";
import { Failure } from "../../../terminal/failure.ts";

/** Generous, because one command can take half a minute on a small machine. */
const TIMEOUT_MS = 300_000;

export class OpenClawMissing extends Failure {
  constructor() {
    super("openclaw is not on PATH; run this on the machine of the OpenClaw gateway");
  }
}

export class OpenClawRefusal extends Failure {
  /** OpenClaw's own words. */
  readonly reason: string;

  constructor(args: string[], reason: string) {
    super(`"openclaw ${args.slice(0, 2).join(" ")}" failed: ${reason}`);
    this.reason = reason;
  }
}

/** Runs OpenClaw's command line and gives its standard output. Secrets go in `input`, where other users cannot look. */
export function openclaw(args: string[], input = ""): Promise<string> {
  return new Promise((resolve, reject) => {
    const child = execFile("openclaw", args, { timeout: TIMEOUT_MS, maxBuffer: Infinity }, (error, stdout, stderr) => {
      if (!error) return resolve(stdout);
      if (error.code === "ENOENT") return reject(new OpenClawMissing());
      const ending = error.killed ? "it did not finish in time" : `it ended with ${error.code ?? error.signal}`;
      reject(new OpenClawRefusal(args, reasonIn(stdout, stderr) || ending));
    });
    // Its exit status says more than a broken pipe.
    child.stdin?.on("error", () => {}).end(input);
  });
}

/** Gives undefined where OpenClaw fails for a reason that matches `absent`. */
export async function openclawJson<T>(args: string[], absent: RegExp): Promise<T | undefined> {
  let output: string;
  try {
    output = await openclaw([...args, "--json"]);
  } catch (error) {
    if (error instanceof OpenClawRefusal && absent.test(error.reason)) return undefined;
    throw error;
  }
  const value = jsonIn(output);
  if (!value) throw new OpenClawRefusal(args, "its output is not JSON");
  return value as T;
}

interface Answer {
  error?: { message?: unknown };
  /** What is wrong with its configuration. */
  issues?: { path?: string; message?: string }[];
}

function jsonIn(output: string): Answer | undefined {
  try {
    // Notices of a migration can come first, and their `[tag]` opens no list.
    return JSON.parse(output.slice(output.search(/^(\{|\[\s*[{\]])/m)));
  } catch {
    return undefined;
  }
}

function reasonIn(stdout: string, stderr: string): string {
  const { error, issues = [] } = jsonIn(stdout) ?? {};
  const faults = issues.map(({ path, message }) => `${path}: ${message}`);
  const said = stripVTControlCharacters([error?.message ?? (stderr.trim() || stdout), ...faults].join("; "));
  const token = givenToken();
  return (token ? said.replaceAll(token, "[token]") : said).replace(/\s+/g, " ").trim().slice(-600);
}
