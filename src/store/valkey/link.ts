import { Cluster } from "ioredis";
import { Refusal } from "../../protocol/problem.ts";
import type { StoreLog } from "../../window/store.ts";
import type { StoreAddress } from "./address.ts";
import { type Connection, connect } from "./connect.ts";
import { KEY_COUNT } from "./keys.ts";
import { limitsFor, Outage } from "./lanes.ts";
import { loadScripts, type ScriptName } from "./scripts.ts";

const WARNING_INTERVAL_MS = 10_000;

export type Argument = string | number;
type ScriptCommands = Record<string, (...keysAndArguments: (readonly Argument[])[]) => Promise<unknown>>;

/** The connection that runs the scripts. Every failure becomes `store_unavailable`, and its cause goes to the log. */
export class Link {
  readonly replicaLanes = limitsFor("replica");
  readonly #connection: Connection;
  readonly #log: StoreLog;
  readonly #timeoutMs: number;
  #warnedAt = 0;
  #isReportedDown = false;
  #lastPolicy = "noeviction";

  constructor(address: StoreAddress, log: StoreLog, timeoutMs: number) {
    this.#timeoutMs = timeoutMs;
    this.#log = log;
    this.#connection = connect(address, timeoutMs);
    for (const [name, lua] of loadScripts())
      this.#connection.defineCommand(`ccw-${name}`, { numberOfKeys: KEY_COUNT, lua });
    this.#connection.on("error", (error: Error & { lastNodeError?: Error }) =>
      this.report(error.lastNodeError ?? error),
    );
    this.#connection.on("ready", () => this.#checkEvictionPolicy());
  }

  /** Resolves at the first success or failure, so that a service with a working store never starts with a 503. */
  firstAttempt(): Promise<void> {
    return new Promise((resolve) => {
      setTimeout(resolve, this.#timeoutMs).unref();
      this.#connection.once("ready", resolve).once("error", () => resolve());
    });
  }

  /** Gives the script's reply, with its strings as Buffers. */
  async run(script: ScriptName, keys: readonly string[], ...args: (readonly Argument[])[]): Promise<unknown> {
    try {
      const reply = await (this.#connection as unknown as ScriptCommands)[`ccw-${script}Buffer`]?.(keys, ...args);
      if (this.#isReportedDown) this.#log.info({}, "the store answers again");
      this.#isReportedDown = false;
      return reply;
    } catch (error) {
      // Without retries ioredis does not look for a slot's new primary by itself.
      if (this.#connection instanceof Cluster && this.#connection.status === "ready")
        this.#connection.refreshSlotsCache();
      this.report(error as Error);
      if ((error as Error).message.startsWith("OOM"))
        throw new Refusal("store_unavailable", "the store is out of memory");
      throw new Outage();
    }
  }

  report(error: Error): void {
    if (Date.now() - this.#warnedAt < WARNING_INTERVAL_MS && this.#isReportedDown) return;
    this.#warnedAt = Date.now();
    this.#isReportedDown = true;
    // Only the message: the error also carries the command, with message content or the password.
    this.#log.warn({ cause: error.message.replace(/, with args.*/s, "") }, "the store is unavailable");
  }

  close(): void {
    this.#connection.disconnect();
  }

  #checkEvictionPolicy(): void {
    const servers = this.#connection instanceof Cluster ? this.#connection.nodes("master") : [this.#connection];
    for (const server of servers) {
      // INFO, because managed services switch CONFIG off.
      server.info("memory").then(
        (info) => {
          const policy = /^maxmemory_policy:(\S+)/m.exec(info)?.[1] ?? "noeviction";
          if (policy === "noeviction" || policy === this.#lastPolicy) return;
          this.#lastPolicy = policy;
          this.#log.warn({ policy }, "the store may evict a whole window; set its maxmemory-policy to noeviction");
        },
        (error) => this.report(error),
      );
    }
  }
}
