import { type ChildProcess, spawn } from "node:child_process";
import { fileURLToPath } from "node:url";
import { ChannelClient, type QhorusEvent } from "../../src/client/index.ts";
import { end, freePort, until } from "./processes.ts";

export const CCW = fileURLToPath(new URL("../../dist/cli/main.js", import.meta.url));

/** So that a test writes nothing into the user's home, and downloads nothing. */
export const KEEP_NOTHING = { CCW_DATA_DIR: "off", CCW_MODEL: "off" };

export interface RunningService {
  url: string;
  port: number;
  /** Holds CCW_ADMIN_TOKEN where that is set. */
  client: ChannelClient;
  child: ChildProcess;
  output(): string;
  stop(signal?: NodeJS.Signals): Promise<void>;
}

/** Starts the built `ccw serve` on a free loopback port, and waits until it is alive. It has no folder or model unless given one. The caller stops it. */
export async function launchService(env: Record<string, string> = {}, args: string[] = []): Promise<RunningService> {
  const port = Number(env.CCW_PORT ?? (await freePort()));
  const child = spawn(process.execPath, [CCW, "serve", ...args], {
    env: { ...KEEP_NOTHING, ...env, CCW_PORT: String(port) },
  });
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => (output += chunk));
  const url = `http://127.0.0.1:${port}`;
  const client = new ChannelClient({ baseUrl: url, token: env.CCW_ADMIN_TOKEN, timeoutMs: 20_000 });
  try {
    await until("the service", () => child.exitCode !== null || client.health().then(() => true));
    if (child.exitCode !== null) throw new Error(`the service exited with ${child.exitCode}`);
  } catch (error) {
    await end(child);
    throw new Error(`${(error as Error).message}: ${output}`);
  }
  return { url, port, client, child, output: () => output, stop: (signal) => end(child, signal) };
}

export function event(channelId: string, content: string | null, rest: Partial<QhorusEvent> = {}): QhorusEvent {
  return { channelId, senderId: "finance-agent", messageType: "STATUS", content, ...rest };
}
