import { existsSync, lstatSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import writeFileAtomic from "write-file-atomic";
import { Failure, isSystemError } from "../../../terminal/failure.ts";

/** A file of a host's, edited in memory until it is saved. */
export class SettingsFile {
  readonly path: string;
  text: string;
  readonly #original: string;

  constructor(path: string) {
    this.path = path;
    this.text = this.#original = this.#read();
  }

  protected get isEmpty(): boolean {
    return this.text.trim() === "";
  }

  /** A running host may have written to it while the user was being asked. */
  expectUnchanged(): void {
    if (this.#read() === this.#original) return;
    throw new Failure(`nothing was changed, because another program has just written ${this.path}; run this again`);
  }

  /** As UTF-8 without a byte order mark, which Gemini CLI cannot read. A file with nothing left in it goes. */
  save(): void {
    mkdirSync(dirname(this.path), { recursive: true });
    // Hosts later put their keys into these files.
    writeFileAtomic.sync(this.path, this.text, existsSync(this.path) ? {} : { mode: 0o600 });
    if (this.isEmpty && lstatSync(this.path).isFile()) rmSync(this.path);
  }

  damaged(fault: string): Failure {
    return new Failure(`nothing was changed; mend ${this.path} first: ${fault}`);
  }

  #read(): string {
    try {
      const bytes = readFileSync(this.path);
      return new TextDecoder(getBOMEncoding(bytes) ?? "utf-8", { fatal: true }).decode(bytes);
    } catch (error) {
      if (!isSystemError(error)) throw this.damaged("it is not UTF-8");
      if (error.code === "ENOENT" || error.code === "ENOTDIR") return "";
      throw this.damaged(`it cannot be read (${error.code})`);
    }
  }
}
