const PAUSE_MS = { shortest: 2000, longest: 10_000 };
/** A run that takes long is repeated less often, so that an open tab never weighs on the service. */
const PAUSE_PER_WORK = 10;

/** Repeats a task, one run at a time, and rests while the tab is hidden. The task must not reject. */
export class Poll {
  readonly #task: (signal: AbortSignal) => Promise<void>;
  #current: AbortController | undefined;
  #timer: number | undefined;

  constructor(task: (signal: AbortSignal) => Promise<void>) {
    this.#task = task;
    document.addEventListener("visibilitychange", () => {
      if (this.#current && !document.hidden) this.run();
    });
  }

  /** Runs at once, and aborts the run in progress. */
  async run(): Promise<void> {
    this.stop();
    this.#current = new AbortController();
    const { signal } = this.#current;
    const startedAt = performance.now();
    await this.#task(signal);
    if (signal.aborted) return;
    const earned = (performance.now() - startedAt) * PAUSE_PER_WORK;
    const pauseMs = Math.min(Math.max(earned, PAUSE_MS.shortest), PAUSE_MS.longest);
    this.#timer = setTimeout(() => document.hidden || this.run(), pauseMs);
  }

  stop(): void {
    clearTimeout(this.#timer);
    this.#current?.abort();
    this.#current = undefined;
  }
}
