import { once } from "node:events";
import { Worker } from "node:worker_threads";
import type { Embed } from "./encoder.ts";
import { ModelFault } from "./fault.ts";
import type { ModelFiles } from "./files.ts";
import type { Examples } from "./texts.ts";

const STUCK_MS = 30_000;

export interface ModelThread {
  /** Rejects for a text that the model cannot take, and once the thread has ended. */
  readonly embed: Embed;
  readonly examples: Examples;
  readonly ended: AbortSignal;
}

/** Loads the model in a thread that lasts until it fails, or until `stop`. */
export async function startThread(files: ModelFiles, stop: AbortSignal): Promise<ModelThread> {
  stop.throwIfAborted();
  const worker = new Worker(new URL("./worker.js", import.meta.url), { workerData: files });
  const life = new AbortController();
  const end = (reason: unknown) => {
    life.abort(reason);
    stop.removeEventListener("abort", end);
    void worker.terminate();
  };
  stop.addEventListener("abort", end);
  worker.on("error", end).on("exit", end);

  const examples = await new Promise<Examples>((loaded, failed) => {
    worker.once("message", loaded).once("error", failed).once("exit", failed);
  }).catch((cause) => {
    throw new ModelFault("its files cannot be loaded", { cause });
  });

  async function embed(text: string): Promise<Float32Array> {
    const stuck = setTimeout(end, STUCK_MS, "a text took too long");
    worker.postMessage(text);
    const [vector] = await once(worker, "message", { signal: life.signal }).finally(() => clearTimeout(stuck));
    if (!vector) throw new Error("the model cannot take this text");
    return vector;
  }
  return { embed, examples, ended: life.signal };
}
