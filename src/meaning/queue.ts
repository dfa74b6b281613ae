import type { Embed } from "./encoder.ts";

export const PROMPT_WAIT_MS = 250;

/** Gives the model one text at a time, and prompts first. */
export class TextQueue {
  readonly #embed: Embed;
  #prompts: (() => void)[] = [];
  readonly #passages: (() => void)[] = [];
  #isBusy = false;

  constructor(embed: Embed) {
    this.#embed = embed;
  }

  /** Gives undefined if the model fails, or does not answer in time. */
  embedPrompt(text: string): Promise<Float32Array | undefined> {
    return new Promise((resolve) => {
      const start = async () => {
        resolve(await this.#run(text).catch(() => undefined));
        clearTimeout(deadline);
      };
      const deadline = setTimeout(() => {
        this.#prompts = this.#prompts.filter((waiting) => waiting !== start);
        resolve(undefined);
      }, PROMPT_WAIT_MS);
      this.#prompts.push(start);
      this.#startNext();
    });
  }

  embedPassage(text: string): Promise<Float32Array> {
    return new Promise((resolve) => {
      this.#passages.push(() => resolve(this.#run(text)));
      this.#startNext();
    });
  }

  #run(text: string): Promise<Float32Array> {
    this.#isBusy = true;
    return this.#embed(text).finally(() => {
      this.#isBusy = false;
      this.#startNext();
    });
  }

  #startNext(): void {
    // The newest prompt first: when there are too many, the oldest would run out of time while it is being read.
    if (!this.#isBusy) (this.#prompts.pop() ?? this.#passages.shift())?.();
  }
}
