import type { Readable } from "node:stream";

/** A slow sender keeps its upload, but after this long no longer holds up the next. */
const TURN_MS = 250;
const LONGEST_WAIT_MS = 5000;

/**
 * Lets large uploads in one after another. They are parsed one at a time anyway, and those that wait do so in their
 * senders' memory and not in ours.
 */
export class UploadTurns {
  #previousEnded: Promise<unknown> = Promise.resolve();

  /** Pauses the stream until its turn, and gives the function that ends that turn. */
  take(stream: Readable): () => void {
    let end = () => {};
    const ended = new Promise<void>((resolve) => {
      end = resolve;
    });
    stream.pause();
    this.#previousEnded = within(LONGEST_WAIT_MS, this.#previousEnded).then(() => {
      stream.resume();
      return within(TURN_MS, ended);
    });
    return end;
  }
}

function within(ms: number, event: Promise<unknown>): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, ms).unref();
    void event.then(() => {
      clearTimeout(timer);
      resolve();
    });
  });
}
