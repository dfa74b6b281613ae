import { resolve } from "node:path";
import { KiB, MiB } from "../../protocol/limits.ts";
import type { WindowOptions } from "../../window/options.ts";
import type { Batch, RecordStore, StoreLog, TenantRecords } from "../../window/records.ts";
import { Windows } from "../../window/windows.ts";
import { unsharedRecords } from "../unshared.ts";
import { DataFile } from "./data-file.ts";
import { asFolderError } from "./folder-error.ts";

/** Rejects with a `FolderError`, having changed nothing, if the folder cannot be used. */
export async function openDataFolder(path: string, options: WindowOptions, log: StoreLog): Promise<Windows> {
  let file: DataFile | undefined;
  try {
    file = new DataFile(resolve(path));
    const windows = new Windows(new DataFolder(file, log), options);
    // All at once, to find damage before anything is written. Those that no token names any more must expire too.
    for (const name of file.tenants()) await windows.tenant(name).rounds.load();
    file.begin(Math.min(Math.max(options.maxBytes / 8, 32 * KiB), 4 * MiB));
    await Promise.all(windows.windows.map((window) => window.usage()));
    file.shrink();
    return windows;
  } catch (error) {
    file?.abandon();
    throw asFolderError(error as Error);
  }
}

class DataFolder implements RecordStore {
  readonly isShared = false;
  readonly #file: DataFile;
  readonly #log: StoreLog;
  #isFailing = false;

  constructor(file: DataFile, log: StoreLog) {
    this.#file = file;
    this.#log = log;
  }

  tenant(name: string): TenantRecords {
    return unsharedRecords(
      () => this.#file.recordsOf(name),
      (batch) => this.#write(name, batch),
    );
  }

  fault(): string | undefined {
    return faultOf(() => this.#file.assertWritable());
  }

  async close(): Promise<void> {
    this.#file.close();
  }

  #write(tenant: string, { changes, erases }: Batch): string | undefined {
    const cause = this.fault() ?? faultOf(() => this.#file.commit(tenant, changes));
    if (!cause && erases) this.#file.scrub();
    if (cause && !this.#isFailing) this.#log.warn({ cause }, "the data folder cannot be written, so writes get 503");
    if (!cause && this.#isFailing) this.#log.info({}, "the data folder can be written again");
    this.#isFailing = cause !== undefined;
    return cause;
  }
}

function faultOf(work: () => void): string | undefined {
  try {
    work();
    return undefined;
  } catch (error) {
    // The message of a system call's error holds the path, which is not for every caller.
    const { syscall, code, message } = error as NodeJS.ErrnoException;
    return `the data folder cannot be written (${syscall ? code : message})`;
  }
}
