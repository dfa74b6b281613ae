import { readFileSync } from "node:fs";
import { Cluster, type Redis } from "ioredis";
import { Refusal } from "../../protocol/problem.ts";
import type { StoreLog } from "../../window/records.ts";
import type { StoreAddress } from "./address.ts";
import { type Connection, connect } from "./connect.ts";
import { KEY_NAMES, keyOf } from "./keys.ts";

const WARNING_INTERVAL_MS = 10_000;

/** The server does not keep a script that it refused, so the calls right behind the refused one get NOSCRIPT. */
const FULL = /^(OOM|NOSCRIPT)/;

const source = (name: string) => readFileSync(new URL(`./lua/${name}.lua`, import.meta.url), "utf8");

/** A server that is out of memory refuses a script before it starts, unless it has this flag. */
const SCRIPTS = {
  records: `#!lua\n${source("records")}`,
  recordsWhenFull: `#!lua flags=allow-oom\n${source("records")}`,
  convert: `#!lua flags=allow-oom\n${source("convert")}`,
};

export type Argument = string | number | Buffer;
/** With `Buffer` after its name, a script gives its strings as bytes. */
type Script = `${keyof typeof SCRIPTS}${"" | "Buffer"}`;
type ScriptCommands = Record<Script, (...keysAndArguments: (readonly Argument[])[]) => Promise<unknown>>;

export class StoreFull extends Refusal {
  constructor() {
    super("store_unavailable", "the store is out of memory");
  }
}

/** The connection that runs the scripts. Every failure becomes `store_unavailable`, and its cause goes to the log. */
export class Link {
  readonly db: number;
  readonly log: StoreLog;
  readonly #connection: Connection;
  readonly #timeoutMs: number;
  /** The causes that were logged since the store last answered, each with its time. */
  readonly #warnedAt = new Map<string, number>();
  #lastPolicy = "noeviction";

  constructor(address: StoreAddress, log: StoreLog, timeoutMs: number) {
    this.db = address.db;
    this.#timeoutMs = timeoutMs;
    this.log = log;
    this.#connection = connect(address, timeoutMs);
    for (const [name, lua] of Object.entries(SCRIPTS))
      this.#connection.defineCommand(name, { numberOfKeys: KEY_NAMES.length, lua });
    this.#connection.on("error", (error: Error & { lastNodeError?: Error }) =>
      this.#report(error.lastNodeError ?? error),
    );
    this.#connection.on("ready", () => this.#checkEvictionPolicy());
  }

  /** Resolves once it is connected or has failed, so that a service with a working store never starts with a 503. */
  firstAttempt(): Promise<void> {
    return new Promise((resolve) => {
      setTimeout(resolve, this.#timeoutMs).unref();
      // A Cluster is ready before it has connected to each primary, and refuses commands while it does.
      this.#connection.once("ready", async () => {
        await Promise.allSettled(this.#primaries().map((server) => server.ping()));
        resolve();
      });
      // A Cluster fails at a node that is down, and then tries the next.
      if (!(this.#connection instanceof Cluster)) this.#connection.once("error", () => resolve());
    });
  }

  /** The script gets the tenant's keys, and the database before `args`. */
  async run(script: Script, tenant: string, args: readonly Argument[]): Promise<unknown> {
    const keys = KEY_NAMES.map((name) => keyOf(tenant, name));
    try {
      const reply = await (this.#connection as unknown as ScriptCommands)[script](keys, [this.db], args);
      // While the server is full only the other scripts run, and it is not yet well.
      if (this.#warnedAt.size > 0 && script === "records") {
        this.#warnedAt.clear();
        this.log.info({}, "the store answers again");
      }
      return reply;
    } catch (error) {
      const cause = FULL.test((error as Error).message) ? new StoreFull() : (error as Error);
      this.#report(cause);
      if (cause instanceof StoreFull) throw cause;
      // Without retries ioredis does not look for a slot's new primary by itself.
      if (this.#connection instanceof Cluster && this.#connection.status === "ready")
        this.#connection.refreshSlotsCache();
      throw new Refusal("store_unavailable", "the store is unavailable; a write may or may not have been applied");
    }
  }

  #report(error: Error): void {
    // Only the message: the error also carries the command, with message content or the password.
    const cause = error.message.replace(/, with args.*/s, "");
    if (Date.now() - (this.#warnedAt.get(cause) ?? 0) < WARNING_INTERVAL_MS) return;
    this.#warnedAt.set(cause, Date.now());
    this.log.warn({ cause }, "the store is unavailable");
  }

  close(): void {
    this.#connection.disconnect();
  }

  #primaries(): Redis[] {
    return this.#connection instanceof Cluster ? this.#connection.nodes("master") : [this.#connection];
  }

  #checkEvictionPolicy(): void {
    for (const server of this.#primaries()) {
      // INFO, because managed services switch CONFIG off.
      server.info("memory").then(
        (info) => {
          const policy = /^maxmemory_policy:(\S+)/m.exec(info)?.[1] ?? "noeviction";
          if (policy === "noeviction" || policy === this.#lastPolicy) return;
          this.#lastPolicy = policy;
          this.log.warn({ policy }, "the store may evict a whole window; set its maxmemory-policy to noeviction");
        },
        (error) => this.#report(error),
      );
    }
  }
}
