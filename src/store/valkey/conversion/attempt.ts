import { KEY_NAMES, type KeyName } from "../keys.ts";
import type { Argument, Link } from "../link.ts";

const FIELDS_PER_STEP = 200;

export type Command = [name: string, key: KeyName, ...args: Argument[]];
export type Field = [name: Buffer, value: Buffer];

/** Another replica has finished the conversion, or the server has changed under it. */
export class AttemptOver extends Error {}

/** One attempt at converting a tenant, through lua/convert.lua. Replicas that start together share it. */
export class Attempt {
  readonly #link: Link;
  readonly #tenant: string;
  #id: Argument = "";

  constructor(link: Link, tenant: string) {
    this.#link = link;
    this.#tenant = tenant;
  }

  /** Runs all of the commands or none, and gives the last one's reply, with its strings as Buffers. */
  async run<Reply>(...commands: Command[]): Promise<Reply> {
    const args = commands.flatMap(([name, key, ...rest]) => [name, KEY_NAMES.indexOf(key), rest.length, ...rest]);
    const reply = (await this.#link.run("convertBuffer", this.#tenant, [this.#id, ...args])) as [Buffer, Reply] | null;
    if (!reply) throw new AttemptOver();
    this.#id = reply[0];
    return reply[1];
  }

  /** A hash's fields that match the pattern, some at a time. */
  async *scan(hash: KeyName, pattern: string): AsyncGenerator<Field[]> {
    let cursor = "0";
    do {
      const command: Command = ["HSCAN", hash, cursor, "MATCH", pattern, "COUNT", FIELDS_PER_STEP];
      const [next, found] = await this.run<[Buffer, Buffer[]]>(command);
      yield found.flatMap((name, at): Field[] => (at % 2 === 0 ? [[name, found[at + 1] as Buffer]] : []));
      cursor = next.toString();
    } while (cursor !== "0");
  }
}
