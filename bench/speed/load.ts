import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { LOAD_CORE, requireProgram, SCRATCH } from "./machine.ts";
import { CALLS_A_TURN, type Call, FRESH_ID, range } from "./traffic.ts";

const SCRIPT = fileURLToPath(new URL("./cycle.lua", import.meta.url));
export const CONNECTIONS = 16;

/** A turn counts once it is confirmed. */
type Unit = "requests" | "turns";

let [loadCount, runCount] = [0, 0];

/** Requests for one server, sent by wrk. Each connection has a cycle of its own. */
export class Load {
  readonly #url: string;
  readonly #prefix = join(SCRATCH, `load-${loadCount++}-`);
  readonly #unit: Unit;
  #sentEach = 0;

  constructor(url: string, callsOf: (connection: number) => Call[], unit: Unit = "requests") {
    this.#url = url;
    this.#unit = unit;
    for (const connection of range(CONNECTIONS)) {
      const requests = callsOf(connection).map(rawRequest);
      writeFileSync(this.#prefix + connection, requests.map((raw) => `${Buffer.byteLength(raw)}\n${raw}`).join(""));
    }
  }

  async run(seconds = 1): Promise<{ count: number; rate: number }> {
    const wrk = requireProgram("install it with your package manager", "wrk");
    const options = [`-t${CONNECTIONS}`, `-c${CONNECTIONS}`, `-d${seconds}s`, "--timeout=10s", "-s", SCRIPT];
    const forScript = [this.#prefix, `${this.#sentEach}`, `${runCount++}`];
    const { stdout } = await promisify(execFile)("taskset", [
      "-c",
      LOAD_CORE,
      wrk,
      ...options,
      this.#url,
      ...forScript,
    ]);
    const result = JSON.parse(stdout.trim().split("\n").at(-1) ?? "");
    const count = result[this.#unit];
    if (result.errors > 0 || count === 0) throw new Error(`requests to ${this.#url} failed:\n${stdout}`);
    // The next run goes on from here, at the start of a turn.
    this.#sentEach += CALLS_A_TURN * Math.ceil(result.requests / CONNECTIONS / CALLS_A_TURN);
    return { count, rate: count / result.seconds };
  }
}

function rawRequest({ path, body }: Call): string {
  const lines = [`${body === undefined ? "GET" : "POST"} ${path} HTTP/1.1`, "Host: 127.0.0.1"];
  if (body) lines.push("Content-Type: application/json", `Content-Length: ${Buffer.byteLength(body)}`);
  return `${lines.join("\r\n")}\r\n\r\n${body ?? ""}`;
}

/** Sends one call, to check a side's reply before it is timed. */
export async function sample(url: string, { path, body }: Call): Promise<string> {
  const post = {
    method: "POST",
    body: body?.replaceAll(`${FRESH_ID}`, "null"),
    headers: { "content-type": "application/json" },
  };
  const reply = await fetch(url + path, body === undefined ? {} : post);
  if (!reply.ok) throw new Error(`${path} answered ${reply.status}: ${await reply.text()}`);
  return reply.text();
}
