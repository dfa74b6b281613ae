// A host runs this at every step of an agent, in every folder. So it loads the rest only where a folder is connected.
import { parseArgs } from "node:util";
import { say } from "../../../terminal/output.ts";
import { HOOK_MS, type HookInput } from "../adapters/host.ts";
import { HOST_NAMES, hostNamed } from "../adapters/hosts.ts";
import { linkOf } from "../folder/link.ts";
import { type HookCall, remainingMs } from "./call.ts";

const OPTIONS = {
  agent: { type: "string" },
  url: { type: "string" },
  folder: { type: "string" },
  team: { type: "boolean" },
  wait: { type: "boolean" },
} as const;

/** Ends the process, with 0 unless it wakes a session: another code would show as an error, or even block the prompt. */
export async function runHook(args: string[]): Promise<never> {
  const end = () => process.exit(0);
  const deadline = setTimeout(end, remainingMs(HOOK_MS.process));
  process.on("uncaughtException", end);
  try {
    const { values, positionals } = parseArgs({ args, options: OPTIONS, allowPositionals: true });
    const host = hostNamed(positionals[0]);
    if (!host) throw new Error(`usage: ccw hook ${HOST_NAMES.join("|")} [--agent <id>] [--url <url>]`);
    const input = await readInput();
    const folder = (host.folderVariable && process.env[host.folderVariable]) || input.cwd || process.cwd();
    const link = linkOf(host, values, folder);
    if (!link) return end();

    const subAgent = input.agent_id ?? (input.thread_id === input.session_id ? undefined : input.thread_id);
    const session = subAgent ? `${input.session_id}/${subAgent}` : input.session_id;
    const call: HookCall = { host, input, folder, link, session, isSubAgent: Boolean(subAgent) };
    if (values.wait) {
      clearTimeout(deadline);
      process.exit(await (await import("./waiting.ts")).waitForWake(call));
    }
    await (await import("./event.ts")).handleEvent(call);
  } catch (error) {
    say((error as Error).message);
  }
  return end();
}

async function readInput(): Promise<HookInput> {
  try {
    // Trimming takes off the byte-order mark that PowerShell can add.
    const input = JSON.parse(
      Buffer.concat(await process.stdin.toArray())
        .toString()
        .trimStart(),
    );
    if (typeof input.session_id === "string") return input;
  } catch {
    // Its message would quote the prompt.
  }
  throw new Error("standard input is not a host's event, with a session_id");
}
