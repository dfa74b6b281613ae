import { spawn } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { end, freePort, until } from "../../test/support/processes.ts";
import { onServerCore, SCRATCH, stopLater } from "./machine.ts";

const BARE_SERVER = fileURLToPath(new URL("./bare-server.ts", import.meta.url));

/** Bare Fastify, answering with these replies of our service. Gives its URL. */
export async function startBare(replies: { window?: string; receipt?: string; turn?: string }): Promise<string> {
  const port = await freePort();
  const [url, file] = [`http://127.0.0.1:${port}`, join(SCRATCH, `replies-${port}.json`)];
  writeFileSync(file, JSON.stringify(replies));
  await onServerCore(async () => {
    const child = spawn(process.execPath, ["--import", "tsx", BARE_SERVER, String(port), file], { stdio: "inherit" });
    stopLater(() => end(child));
    await until("bare Fastify", () => fetch(url));
  });
  return url;
}
