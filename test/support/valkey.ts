import { type ChildProcess, spawn } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Redis, type RedisOptions } from "ioredis";
import { end, freePort, scratchFolder, until } from "./processes.ts";

export const VALKEY_PROGRAMS = ["valkey-server", "redis-server"];

/** A real server on a free loopback port, with a folder of its own that outlives a crash. */
export class ValkeyServer {
  readonly port: number;
  readonly #command: [string, string[]];
  readonly #login: RedisOptions;
  readonly #folder = scratchFolder();
  #child: ChildProcess | undefined;

  /** `config` is lines of valkey.conf, given the port. Not yet started. */
  static async create(program: string, config: (port: number) => string[] = () => [], login: RedisOptions = {}) {
    const port = await freePort();
    return new ValkeyServer(program, port, config(port), login);
  }

  private constructor(program: string, port: number, config: string[], login: RedisOptions) {
    const file = join(this.#folder.path, "valkey.conf");
    const base = [`port ${port}`, "bind 127.0.0.1", `dir "${this.#folder.path}"`];
    const isSentinel = config.some((line) => line.startsWith("sentinel "));
    writeFileSync(
      file,
      [...base, ...(isSentinel ? [] : ['save ""', "repl-diskless-sync-delay 0"]), ...config].join("\n"),
    );
    this.port = port;
    this.#command = [program, isSentinel ? [file, "--sentinel"] : [file]];
    this.#login = login;
  }

  get url(): string {
    return `redis://127.0.0.1:${this.port}`;
  }

  async start(): Promise<this> {
    this.#child = spawn(...this.#command, { stdio: "ignore" });
    await until("Valkey", () => this.call("PING"));
    return this;
  }

  /** One command on a connection of its own, so that it works across restarts. */
  call<Reply = string>(command: string, ...args: (string | number | Buffer)[]): Promise<Reply> {
    return this.session((redis) => redis.call(command, ...args) as Promise<Reply>);
  }

  async session<Result>(use: (redis: Redis) => Promise<Result>): Promise<Result> {
    const options = {
      host: "127.0.0.1",
      port: this.port,
      protocol: 2,
      lazyConnect: true,
      enableReadyCheck: false,
    } as const;
    const redis = new Redis({ ...options, retryStrategy: () => null, ...this.#login }).on("error", () => {});
    try {
      await redis.connect();
      return await use(redis);
    } finally {
      redis.disconnect();
    }
  }

  /** Becomes the other's standby, and resolves once it has its data. */
  async follow(primary: ValkeyServer): Promise<void> {
    await this.call("REPLICAOF", "127.0.0.1", primary.port);
    await this.synced();
  }

  async synced(): Promise<void> {
    await until("the sync", async () => (await this.call("INFO", "replication")).includes("master_link_status:up"));
  }

  signal(signal: "SIGSTOP" | "SIGCONT"): void {
    this.#child?.kill(signal);
  }

  async crash(): Promise<void> {
    if (this.#child) await end(this.#child);
  }

  async dispose(): Promise<void> {
    await this.crash();
    this.#folder.remove();
  }
}
