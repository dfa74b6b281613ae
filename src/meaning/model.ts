import { createHash } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { promptToEmbed, TEXTS_VERSION } from "../briefing/embedding.ts";
import type { Understand } from "../protocol/meaning.ts";
import type { ModelState } from "../protocol/types.ts";
import type { StoreLog } from "../window/records.ts";
import { Backlog, type EmbeddingWindow } from "./backlog.ts";
import { ModelFault } from "./fault.ts";
import { TextQueue } from "./queue.ts";
import { folderSource, hubSource, isHubName, type ModelSource } from "./source.ts";
import { type Examples, meaningOf } from "./texts.ts";
import type { ModelThread } from "./thread.ts";

const RETRY_MS = { first: 1000, longest: 300_000 };

export interface Model {
  /** Changes with the model, and with what is embedded of a message. Undefined when it is off. */
  readonly id: string | undefined;
  readonly understand: Understand;
  state(): ModelState;
  /** From now on the window's messages get their vectors. Call it once for each window. */
  follow(window: EmbeddingWindow): void;
  /** Once it resolves, no window is written to. */
  close(): Promise<void>;
}

export const NO_MODEL: Model = {
  id: undefined,
  understand: async () => undefined,
  state: () => ({ state: "off" }),
  follow: () => {},
  close: async () => {},
};

/**
 * `setting` is "off", a name on Hugging Face, or a folder. A name is fetched and loaded in the background. A folder is
 * loaded first, and if that fails this rejects with a `ModelFault` that gives the cause in one line.
 */
export async function openModel(setting: string, log: StoreLog): Promise<Model> {
  if (setting.toLowerCase() === "off") return NO_MODEL;
  const stop = new AbortController();
  if (isHubName(setting)) {
    const source = hubSource(setting, (file) => log.info({ model: setting, file }, "downloading the model"));
    return new RunningModel(source, log, stop);
  }
  try {
    const source = await folderSource(setting);
    return new RunningModel(source, log, stop, await source.start(stop.signal));
  } catch (error) {
    throw new ModelFault(`cannot be used as a model's folder: ${explain(error)}`);
  }
}

/** Keeps a model's thread going, and starts another when one fails. */
class RunningModel implements Model {
  readonly id: string;
  readonly #source: ModelSource;
  readonly #log: StoreLog;
  readonly #stop: AbortController;
  readonly #backlog = new Backlog();
  readonly #running: Promise<void>;
  #ready: { queue: TextQueue; examples: Examples } | undefined;
  #cause: string | undefined;

  constructor(source: ModelSource, log: StoreLog, stop: AbortController, started?: ModelThread) {
    this.id = createHash("sha256").update(`${source.fingerprint} ${TEXTS_VERSION}`).digest("hex").slice(0, 16);
    this.#source = source;
    this.#log = log;
    this.#stop = stop;
    this.#running = this.#keepRunning(started);
  }

  readonly understand: Understand = async (text) => {
    if (!this.#ready) return undefined;
    const { queue, examples } = this.#ready;
    const part = promptToEmbed(text);
    const prompt = part && (await queue.embedPrompt(part));
    return prompt ? meaningOf(prompt, examples) : undefined;
  };

  state(): ModelState {
    const { name } = this.#source;
    if (this.#ready) return { state: "ready", name };
    return this.#cause ? { state: "missing", name, cause: this.#cause } : { state: "loading", name };
  }

  follow(window: EmbeddingWindow): void {
    this.#backlog.follow(window);
  }

  close(): Promise<void> {
    this.#stop.abort();
    return this.#running;
  }

  async #keepRunning(started: ModelThread | undefined): Promise<void> {
    const { signal } = this.#stop;
    let retryMs = RETRY_MS.first;
    for (; !signal.aborted; started = undefined) {
      try {
        const thread = started ?? (await this.#source.start(signal));
        await this.#serve(thread);
        retryMs = RETRY_MS.first;
        this.#report(new ModelFault("its thread stopped", { cause: thread.ended.reason }));
      } catch (error) {
        this.#report(error);
      }
      await sleep(retryMs, undefined, { signal }).catch(() => {});
      retryMs = Math.min(2 * retryMs, RETRY_MS.longest);
    }
  }

  async #serve({ embed, examples, ended }: ModelThread): Promise<void> {
    const queue = new TextQueue(embed);
    this.#ready = { queue, examples };
    this.#cause = undefined;
    this.#log.info({ model: this.#source.name }, "the model is ready");
    await this.#backlog.workOff((text) => queue.embedPassage(text), ended);
    this.#ready = undefined;
  }

  #report(error: unknown): void {
    const cause = error instanceof ModelFault ? error.message : "its thread cannot be started";
    if (this.#stop.signal.aborted || cause === this.#cause) return;
    this.#cause = cause;
    const details = { model: this.#source.name, cause: explain(error) };
    this.#log.warn(details, "the model is missing, and is tried again; until then messages are matched by words");
  }
}

/** One line, with the causes behind the error. */
function explain(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  const message = error.message.replace(/[^ -~]+/g, " ").slice(0, 200);
  return error.cause ? `${message}: ${explain(error.cause)}` : message;
}
