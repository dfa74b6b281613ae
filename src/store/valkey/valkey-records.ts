import { isDeepStrictEqual } from "node:util";
import type { Batch, Commit, Head, RecordChange, TenantRecords } from "../../window/records.ts";
import { fieldOf } from "./keys.ts";
import { StoreFull } from "./link.ts";
import type { Reply, Row, TenantScript } from "./tenant-script.ts";

/** How soon a replica in the line asks again, if no news of a commit comes first. */
const LINE_POLL_MS = 10;

type Take = (changes: readonly RecordChange[]) => void;

/** One tenant's records in Valkey. */
export class ValkeyRecords implements TenantRecords {
  readonly #script: TenantScript;
  readonly #listeners: (() => void)[] = [];
  #given: Head | undefined;
  #endPause = () => {};

  constructor(script: TenantScript) {
    this.#script = script;
  }

  async load(take: Take): Promise<Head | undefined> {
    let head: Head | undefined = await this.#head();
    let cursor = "0";
    do {
      const reply: Reply<"read"> = await this.#script.run("read", [head.epoch, head.version, cursor]);
      cursor = reply.result[4] ?? "0";
      head = await this.#catchUp(reply, take, false);
    } while (head && cursor !== "0");
    return head;
  }

  async commit(base: Head, { changes, frees }: Batch): Promise<Commit> {
    if (changes.length === 0) return this.#check(base);
    const fields = JSON.stringify(changes.map(([kind, key]) => fieldOf(kind, key)));
    const deletes = changes.flatMap(([kind, key, json]) => (json === undefined ? [fieldOf(kind, key)] : []));
    const puts = changes.flatMap(([kind, key, json]) => (json === undefined ? [] : [fieldOf(kind, key), json]));
    try {
      const reply = await this.#script.run(
        "commit",
        [base.epoch, base.version, "", fields, deletes.length, ...deletes, ...puts],
        !frees,
      );
      const { head, result } = reply;
      if (result[0] !== "committed") return await this.#missed({ head, result }, true);
      this.#given = head;
      return { outcome: "committed", head };
    } catch (error) {
      if (!(error instanceof StoreFull)) throw error;
      const check = await this.#check(base);
      return check.outcome === "committed" ? { outcome: "refused", cause: error.message } : check;
    }
  }

  async get(kind: string, key: string): Promise<string | undefined> {
    return (await this.#script.run("get", [fieldOf(kind, key)])).result[1] ?? undefined;
  }

  watch(listener: () => void): void {
    this.#listeners.push(listener);
  }

  /** For news that the store has changed. */
  notify(): void {
    this.#endPause();
    for (const listener of this.#listeners) listener();
  }

  /** Shows the store that this replica lives, and makes up for news that was lost. Gives whether any may have been. */
  async beat(): Promise<boolean> {
    // In an outage the listeners are told as well, and learn of it from their own calls.
    const head = await this.#head().catch(() => undefined);
    const hasMoved = this.#given !== undefined && !isDeepStrictEqual(head, this.#given);
    if (hasMoved) this.notify();
    return hasMoved;
  }

  async #head(): Promise<Head> {
    return (await this.#script.run("get", [""])).head;
  }

  async #check(base: Head): Promise<Commit> {
    const commit = await this.#missed(await this.#script.run("read", [base.epoch, base.version, ""]), false);
    const isCurrent = commit.outcome === "behind" && commit.head.version === base.version;
    return isCurrent ? { outcome: "committed", head: commit.head } : commit;
  }

  async #missed(reply: Reply<"read">, wantsToWrite: boolean): Promise<Commit> {
    const pages: (readonly RecordChange[])[] = [];
    const head = await this.#catchUp(reply, (page) => pages.push(page), wantsToWrite);
    return head ? { outcome: "behind", head, missed: pages.flat() } : { outcome: "reload" };
  }

  /**
   * Takes this reply's page and the next ones, up to the store's head. A writer goes on until it is first in the line,
   * so that its next commit wins. A reader joins the line only if the writers outrun it, which holds them up.
   */
  async #catchUp(reply: Reply<"read">, take: Take, wantsToWrite: boolean): Promise<Head | undefined> {
    let [isInLine, lastLag] = [wantsToWrite, Infinity];
    for (let { head, result } = reply; result[0] === "page"; ) {
      const [, rows, reached, isFirst] = result;
      take(rows.flatMap(changesIn));
      const lag = head.version - Number(reached);
      if (lag === 0 && (wantsToWrite ? isFirst : !isInLine)) {
        this.#given = head;
        return head;
      }
      if (lag === 0 && wantsToWrite) await this.#pause();
      isInLine = wantsToWrite || (lag > 0 && (isInLine || lag >= lastLag));
      lastLag = lag;
      ({ head, result } = await this.#script.run(isInLine ? "queue" : "read", [head.epoch, Number(reached), ""]));
    }
    return undefined;
  }

  #pause(): Promise<void> {
    return new Promise((resolve) => {
      this.#endPause = resolve;
      setTimeout(resolve, LINE_POLL_MS);
    });
  }
}

/** None for the script's own field, which has no colon. */
function changesIn([field, json]: Row): RecordChange[] {
  const colon = field.indexOf(":");
  return colon < 0 ? [] : [[field.slice(0, colon), field.slice(colon + 1), json ?? undefined]];
}
