import type { Change } from "../../window/store.ts";

/** A point in a tenant's history. Each change that can concern a waiting reader takes the next number. */
export interface Version {
  epoch: string;
  change: number;
}

/** Turns one tenant's pub/sub messages into changes. The numbers show when one was lost. */
export class News {
  readonly #listeners: ((change: Change) => void)[] = [];
  #heard: Version = { epoch: "", change: 0 };
  #polled: Version = this.#heard;

  watch(listener: (change: Change) => void): void {
    this.#listeners.push(listener);
  }

  hear(payload: string): void {
    const news = parse(payload);
    if (!news) return;
    const step = news.version.epoch === this.#heard.epoch ? news.version.change - this.#heard.change : undefined;
    if (step !== undefined && step <= 0) return;
    this.#heard = news.version;
    this.#tell(step === 1 ? news.change : { kind: "unknown" });
  }

  /** Takes the version that a poll found, and gives whether news was missed. */
  compare(version: Version): boolean {
    // News of the changes since the last poll may still be on its way, so only older gaps count.
    const due = version.epoch === this.#polled.epoch ? this.#polled.change : 0;
    this.#polled = version;
    if (version.epoch === this.#heard.epoch && this.#heard.change >= due) return false;
    this.#heard = version;
    this.wakeAll();
    return true;
  }

  wakeAll(): void {
    this.#tell({ kind: "unknown" });
  }

  #tell(change: Change): void {
    for (const listener of this.#listeners) listener(change);
  }
}

/** Anyone with access to the store can publish here, so what is not ours is ignored. */
function parse(payload: string): { version: Version; change: Change } | undefined {
  try {
    const [epoch, number, kind, ids] = JSON.parse(payload);
    if (typeof epoch !== "string" || !Number.isInteger(number)) return undefined;
    const version = { epoch, change: number };
    if (kind === "channels") return { version, change: { kind, channelIds: [...ids] } };
    return { version, change: kind === "agent" ? { kind, agentId: ids[0] } : { kind: "unknown" } };
  } catch {
    return undefined;
  }
}
