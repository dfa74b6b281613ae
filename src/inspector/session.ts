import type { ChannelClient } from "../client/index.ts";
import { connect } from "./connection.ts";
import { Poll } from "./poll.ts";
import { showLive, showLocked, showRestart, showTrouble } from "./status.ts";
import { TokenPrompt } from "./token-prompt.ts";
import { denialOf, troubleOf } from "./trouble.ts";

/** Loading is apart from showing, so that a reply that was overtaken can be dropped whole. */
export interface Page<Snapshot extends { epoch: string | null }> {
  /** Holds everything that came from the service. */
  readonly root: HTMLElement;
  /** What to say to a token whose role does not allow this page. */
  readonly roleAdvice: string;
  load(client: ChannelClient, signal: AbortSignal): Promise<Snapshot>;
  show(snapshot: Snapshot): void;
}

/** Keeps a page current, through changes of token, outages and restarts. */
export class Session {
  readonly #prompt = new TokenPrompt(() => this.#useNewToken());
  #client = connect(this.#prompt.token);
  #poll: Poll | undefined;
  #epoch: string | null = null;

  watch<Snapshot extends { epoch: string | null }>(page: Page<Snapshot>): void {
    this.#poll = new Poll(async (signal) => {
      try {
        const snapshot = await page.load(this.#client, signal);
        signal.throwIfAborted();
        this.#noteEpoch(snapshot.epoch);
        this.#prompt.close();
        page.root.hidden = false;
        page.show(snapshot);
        showLive();
      } catch (error) {
        if (!signal.aborted) this.#fail(error, page);
      }
    });
    this.refresh();
  }

  refresh(): void {
    this.#poll?.run();
  }

  #useNewToken(): void {
    this.#client = connect(this.#prompt.token);
    // Another token may open another tenant, whose epoch is no sign of a restart.
    this.#epoch = null;
    this.refresh();
  }

  #noteEpoch(epoch: string | null): void {
    if (this.#epoch !== null && epoch !== this.#epoch) showRestart();
    this.#epoch = epoch;
  }

  #fail(error: unknown, { root, roleAdvice }: Pick<Page<never>, "root" | "roleAdvice">): void {
    const denial = denialOf(error, this.#prompt.token !== undefined, roleAdvice);
    if (!denial) {
      const trouble = troubleOf(error);
      if (trouble.isFinal) this.#poll?.stop();
      showTrouble(trouble);
      return;
    }
    // Asking again with the same token would only fill the service's log.
    this.#poll?.stop();
    root.hidden = true;
    showLocked();
    this.#prompt.ask(denial);
  }
}
