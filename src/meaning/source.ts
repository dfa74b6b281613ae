import { existsSync } from "node:fs";
import { basename, resolve } from "node:path";
import { DEFAULT_MODEL, fetchModel } from "./download.ts";
import { filesIn, type ModelFiles, sha256OfFile } from "./files.ts";
import { type ModelThread, startThread } from "./thread.ts";

const HUB_NAME = /^\w[\w.-]*\/\w[\w.-]*$/;
/** More downloads would not help a model that this runtime cannot load at all. */
const MOST_REFETCHES = 2;

/** Where a model comes from. */
export interface ModelSource {
  readonly name: string;
  /** The same files give the same one, from the hub or from a folder. */
  readonly fingerprint: string;
  start(stop: AbortSignal): Promise<ModelThread>;
}

export function isHubName(setting: string): boolean {
  return HUB_NAME.test(setting) && !existsSync(setting);
}

export function hubSource(name: string, onDownload: (file: string) => void): ModelSource {
  const isDefault = name === DEFAULT_MODEL.name;
  const model = isDefault ? DEFAULT_MODEL : { name, revision: "main" };
  let refetches = 0;
  return {
    name,
    fingerprint: isDefault ? fingerprintOf(DEFAULT_MODEL.sha256) : name,
    async start(signal) {
      const files = await fetchModel(model, { signal, onDownload });
      return startThread(files, signal).catch(async (error) => {
        // Without a checksum, this is the only sign of a damaged file.
        if (!isDefault && refetches < MOST_REFETCHES) {
          await fetchModel(model, { signal, onDownload, isAfresh: true });
          refetches++;
        }
        throw error;
      });
    },
  };
}

/** Rejects if a file is missing. */
export async function folderSource(folder: string): Promise<ModelSource> {
  const files = filesIn(folder);
  const sha256 = { tokenizer: await sha256OfFile(files.tokenizer), weights: await sha256OfFile(files.weights) };
  return {
    name: basename(resolve(folder)),
    fingerprint: fingerprintOf(sha256),
    start: (stop) => startThread(files, stop),
  };
}

function fingerprintOf({ tokenizer, weights }: Record<keyof ModelFiles, string>): string {
  return `${tokenizer} ${weights}`;
}
