import { existsSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import envPaths from "env-paths";
import writeFileAtomic from "write-file-atomic";
import { ModelFault } from "./fault.ts";
import { filesIn, type ModelFiles, sha256, sha256OfFile, TOKENIZER_FILE, WEIGHTS_FILES } from "./files.ts";

/** A larger model does not fit in WebAssembly's memory. */
const MOST_BYTES = 2 ** 30;
const SILENCE_MS = 30_000;

/** A model on Hugging Face. */
export interface HubModel {
  readonly name: string;
  readonly revision: string;
  /** Where it is given, no file with another SHA-256 is used. */
  readonly sha256?: Record<keyof ModelFiles, string>;
}

export const DEFAULT_MODEL = {
  name: "Xenova/all-MiniLM-L6-v2",
  revision: "751bff37182d3f1213fa05d7196b954e230abad9",
  sha256: {
    tokenizer: "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
    weights: "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
  },
} satisfies HubModel;

export interface FetchOptions {
  signal?: AbortSignal;
  /** Replaces what the cache holds. */
  isAfresh?: boolean;
  onDownload?: (file: string) => void;
}

/** The model's files in the user's cache, to which it adds those that are missing or damaged. Rejects with a `ModelFault`. */
export async function fetchModel(model: HubModel = DEFAULT_MODEL, options: FetchOptions = {}): Promise<ModelFiles> {
  const folder = join(envPaths("ccw", { suffix: "" }).cache, "models", model.name);

  async function fetchOneOf(files: string[], expected: string | undefined): Promise<void> {
    const cached = options.isAfresh ? undefined : files.map((file) => join(folder, file)).find(existsSync);
    if (cached && (!expected || expected === (await sha256OfFile(cached)))) return;
    if (/^(1|on|yes|true)$/i.test(process.env.HF_HUB_OFFLINE ?? "")) {
      throw new ModelFault("it is not in the cache, and HF_HUB_OFFLINE is set");
    }
    for (const file of files) {
      // First, so that nothing is downloaded that could not be kept.
      await mkdir(dirname(join(folder, file)), { recursive: true });
      const bytes = await download(model, file, options);
      if (!bytes) continue;
      if (expected && expected !== (await sha256(bytes))) throw new ModelFault(`the download of ${file} is damaged`);
      // Whole or not at all, since other services may share the cache.
      return writeFileAtomic(join(folder, file), bytes);
    }
    throw new ModelFault(`the hub has no ${files.join(" or ")} for it`);
  }

  try {
    await fetchOneOf([TOKENIZER_FILE], model.sha256?.tokenizer);
    await fetchOneOf(WEIGHTS_FILES, model.sha256?.weights);
    return filesIn(folder);
  } catch (cause) {
    throw cause instanceof ModelFault ? cause : new ModelFault(`the cache cannot be used${codeOf(cause)}`, { cause });
  }
}

/** Gives undefined if the model has no such file. */
async function download(model: HubModel, file: string, options: FetchOptions): Promise<Buffer | undefined> {
  // Node's own fetch ignores HTTPS_PROXY. This one is slow to load, and seldom needed.
  const { EnvHttpProxyAgent, fetch } = await import("undici");
  const hub = (process.env.HF_ENDPOINT || "https://huggingface.co").replace(/\/$/, "");
  let dispatcher: InstanceType<typeof EnvHttpProxyAgent> | undefined;
  try {
    dispatcher = new EnvHttpProxyAgent({
      headersTimeout: SILENCE_MS,
      bodyTimeout: SILENCE_MS,
      maxResponseSize: MOST_BYTES,
    });
    const url = `${hub}/${model.name}/resolve/${model.revision}/${file}`;
    const reply = await fetch(url, { dispatcher, signal: options.signal });
    if (reply.status === 404) return undefined;
    if (!reply.ok) throw new ModelFault(`the hub answered ${reply.status} for ${file}`);
    if (reply.headers.get("content-type")?.includes("html"))
      throw new ModelFault(`a web page came in place of ${file}`);
    options.onDownload?.(file);
    return Buffer.from(await reply.arrayBuffer());
  } catch (error) {
    // The error is not passed on to the log, since an address in it may hold a password.
    const code = codeOf((error as Error).cause ?? error);
    throw error instanceof ModelFault ? error : new ModelFault(`the download of ${file} failed${code}`);
  } finally {
    void dispatcher?.destroy();
  }
}

function codeOf(error: unknown): string {
  const { code } = error as NodeJS.ErrnoException;
  return typeof code === "string" ? ` (${code})` : "";
}
