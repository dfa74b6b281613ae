import { Refusal } from "../../protocol/problem.ts";
import type { Head } from "../../window/records.ts";
import { convert } from "./conversion/convert.ts";
import { newsChannelOf } from "./keys.ts";
import { type Argument, type Link, StoreFull } from "./link.ts";

/** A field of the hash with its JSON, or with null where the record is deleted. */
export type Row = [field: string, json: string | null];

/** `reached` is the version up to which the changes go. `cursor` is "0" once a scan is complete. */
type Page = [status: "page", rows: Row[], reached: string, isFirstInLine: 1 | null, cursor: string];
type Base = [epoch: string, version: number];

interface Operations {
  get: { args: [field: string]; result: [status: "got", json: string | null] };
  /** Gives what changed after the base. If the cursor is not empty, it also scans on from there. */
  read: { args: [...Base, cursor: string]; result: Page | ["reload"] };
  /** The same, and takes or keeps a place in the line of those who may write next. */
  queue: Operations["read"];
  /** Writes, or else queues. After the count come the fields to delete, and then the others, each with its JSON. */
  commit: {
    args: [...Base, cursor: "", fieldsAsJson: string, deleteCount: number, ...string[]];
    result: Page | ["reload"] | ["committed"];
  };
}

export interface Reply<Operation extends keyof Operations> {
  head: Head;
  result: Operations[Operation]["result"];
}

type Envelope = [format: string, epoch: string, start: number, version: number, gapAt: number, result: never];

/** Calls lua/records.lua for one tenant. */
export class TenantScript {
  readonly #link: Link;
  readonly #tenant: string;
  readonly #replicaId: string;
  /** The latest that the store has shown, by which the script notices that it went back. */
  #seen: [epoch: string, start: number, version: number] = ["", 0, 0];
  #conversion: Promise<void> | undefined;
  #refusedFormat: string | undefined;

  constructor(link: Link, tenant: string, replicaId: string) {
    this.#link = link;
    this.#tenant = tenant;
    this.#replicaId = replicaId;
  }

  /** A full server runs it only if it adds nothing. Otherwise this throws `StoreFull`. */
  async run<Operation extends keyof Operations>(
    operation: Operation,
    args: Operations[Operation]["args"],
    addsData = false,
  ): Promise<Reply<Operation>> {
    const call = [this.#replicaId, newsChannelOf(this.#link.db, this.#tenant), ...this.#seen, operation, ...args];
    const [format, epoch, start, version, gapAt, result] = await this.#send(call, addsData);
    if (format === "1" || format === "2") {
      this.#conversion ??= convert(this.#link, this.#tenant).finally(() => {
        this.#conversion = undefined;
      });
      await this.#conversion;
      return this.run(operation, args, addsData);
    }
    if (format !== "3") throw this.#unknownFormat(format);
    this.#seen = [epoch, start, version];
    return { head: { epoch, version, ...(gapAt > 0 && { gapAt }) }, result };
  }

  /** Tries the plain script first, since only its refusal tells that the server is full. */
  async #send(call: Argument[], addsData: boolean): Promise<Envelope> {
    try {
      return (await this.#link.run("records", this.#tenant, [0, ...call])) as Envelope;
    } catch (error) {
      if (addsData || !(error instanceof StoreFull)) throw error;
      return (await this.#link.run("recordsWhenFull", this.#tenant, [1, ...call])) as Envelope;
    }
  }

  #unknownFormat(format: string): Refusal {
    const detail = `the store holds format ${Number(format)}, which this release cannot read; upgrade it, or use another store`;
    if (format !== this.#refusedFormat) this.#link.log.warn({ tenant: this.#tenant }, detail);
    this.#refusedFormat = format;
    return new Refusal("store_unavailable", detail);
  }
}
