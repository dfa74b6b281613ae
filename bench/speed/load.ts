import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { median } from "../table.ts";
import { LOAD_CORE, SCRATCH } from "./machine.ts";

const SCRIPT = fileURLToPath(new URL("./cycle.lua", import.meta.url));
const CONNECTIONS = 32;
const ROUNDS = 7;

export interface Call {
  path: string;
  /** Makes it a POST. */
  body?: string;
  headers?: Record<string, string>;
}

export interface Run {
  requests: number;
  rate: number;
  p50: number;
  p99: number;
  max: number;
}

let loadCount = 0;

/** A cycle of requests for one server, sent by wrk over 32 connections. */
export class Load {
  readonly #url: string;
  readonly #file = join(SCRATCH, `load-${loadCount++}`);
  /** Each run goes on where the last one stopped, since repeating its final posts would only make duplicates. */
  #sent = 0;

  constructor(url: string, calls: Call[]) {
    this.#url = url;
    writeFileSync(
      this.#file,
      calls
        .map(rawRequest)
        .map((raw) => `${Buffer.byteLength(raw)}\n${raw}`)
        .join(""),
    );
  }

  async run(seconds = 1): Promise<Run> {
    const wrk = [
      "wrk",
      "-t1",
      `-c${CONNECTIONS}`,
      `-d${seconds}s`,
      "--timeout=10s",
      "-s",
      SCRIPT,
      this.#url,
      this.#file,
      `${this.#sent}`,
    ];
    const { stdout } = await promisify(execFile)("taskset", ["-c", LOAD_CORE, ...wrk]);
    const result = JSON.parse(stdout.trim().split("\n").at(-1) ?? "");
    if (result.errors > 0 || result.requests === 0) throw new Error(`requests to ${this.#url} failed:\n${stdout}`);
    this.#sent += result.requests + 2 * CONNECTIONS;
    return { ...result, rate: result.requests / result.seconds };
  }
}

export interface Comparison<Side extends string> {
  /** The median of the rounds, in requests a second. */
  rate(side: Side): number;
  /** The median of the ratios within each round. */
  ratio(side: Side, peer: Side): number;
}

/** Warms each side up, then alternates between them, because absolute rates drift from second to second. */
export async function compare<Side extends string>(loads: Record<Side, Load>): Promise<Comparison<Side>> {
  const sides = Object.keys(loads) as Side[];
  for (const side of sides) await loads[side].run(2);
  const rounds: Record<Side, number>[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    const rates = {} as Record<Side, number>;
    for (const side of round % 2 ? sides.toReversed() : sides) rates[side] = (await loads[side].run()).rate;
    rounds.push(rates);
  }
  return {
    rate: (side) => median(rounds.map((rates) => rates[side])),
    ratio: (side, peer) => median(rounds.map((rates) => rates[side] / rates[peer])),
  };
}

/** Sends one call, to check a side's reply before it is timed. */
export function sample(url: string, { path, body, headers }: Call): Promise<Response> {
  const method = body === undefined ? "GET" : "POST";
  return fetch(url + path, {
    method,
    body,
    headers: { ...(body && { "content-type": "application/json" }), ...headers },
  });
}

export function rawRequest({ path, body, headers = {} }: Call): string {
  const all = {
    Host: "127.0.0.1",
    ...headers,
    ...(body && { "Content-Type": "application/json", "Content-Length": Buffer.byteLength(body) }),
  };
  const lines = Object.entries(all).map(([name, value]) => `${name}: ${value}\r\n`);
  return `${body ? "POST" : "GET"} ${path} HTTP/1.1\r\n${lines.join("")}\r\n${body ?? ""}`;
}
