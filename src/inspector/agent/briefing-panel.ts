import { brief } from "../../briefing/brief.ts";
import type { Briefing, ContextWindow, Cursor } from "../../client/index.ts";
import { progressOf, START } from "../../protocol/cursor.ts";
import { LIMITS } from "../../protocol/limits.ts";
import { serviceTime } from "../clock.ts";
import { byId, h, onSubmit, onTyped } from "../dom.ts";
import { numeral } from "../parts.ts";
import { patch } from "../patch.ts";

const { min, max } = LIMITS.briefingChars;

export interface Turn {
  briefing: Briefing;
  /** Messages above this number are new. */
  since: number;
}

/** Runs the function that the route and the plugin run. The prompt never leaves the browser. */
export class BriefingPanel {
  readonly #prompt = byId<HTMLTextAreaElement>("prompt");
  readonly #budgetField = byId<HTMLInputElement>("budget");
  readonly #cursorField = byId<HTMLInputElement>("cursor");
  readonly #recap = byId<HTMLInputElement>("recap");
  #maxChars: number = LIMITS.briefingChars.default;
  #cursor: Cursor = START;

  constructor(onChange: () => void) {
    Object.assign(this.#budgetField, { min, max, defaultValue: this.#maxChars });
    // Not every browser lets the keyboard reach a box that scrolls.
    byId("briefing-view").tabIndex = 0;
    onTyped(byId("turn"), onChange);
    onSubmit(byId("turn"), onChange);
  }

  show(agentId: string, window: ContextWindow): Turn {
    this.#readNumbers(window.epoch);
    const [cursor, maxChars] = [this.#cursor, this.#maxChars];
    const [prompt, recap] = [this.#prompt.value, this.#recap.checked];
    const briefing = brief(window, { agentId, cursor, prompt, maxChars, recap, now: serviceTime() });
    const leftOut = window.messages.length - briefing.shown.length;
    patch(byId("briefing-text"), briefing.text.split(/(?<=\n)/).map(line));
    patch(
      byId("briefing-size"),
      `${numeral(briefing.text.length)} of ${numeral(maxChars)} characters · `,
      `${numeral(briefing.shown.length)} shown · ${numeral(leftOut)} left out`,
    );
    return { briefing, since: progressOf(window, cursor).since };
  }

  /** While a number is wrong, the last good one holds. */
  #readNumbers(epoch: string | null): void {
    const isBudgetGood = this.#budgetField.validity.valid;
    const isCursorGood = this.#cursorField.validity.valid;
    if (isBudgetGood) this.#maxChars = this.#budgetField.valueAsNumber;
    const since = isCursorGood ? Number(this.#cursorField.value) : this.#cursor.since;
    // A cursor keeps the epoch in which it was typed, so after a restart it is stale, like the agent's own.
    if (since !== this.#cursor.since) this.#cursor = since === 0 ? START : { since, epoch };
    this.#budgetField.ariaInvalid = String(!isBudgetGood);
    this.#cursorField.ariaInvalid = String(!isCursorGood);
    patch(
      byId("turn-fault"),
      !isBudgetGood && `The budget must be a whole number from ${numeral(min)} to ${numeral(max)}. `,
      !isCursorGood && "The cursor must be a whole number from 0 up.",
    );
  }
}

function line(text: string): HTMLElement {
  const kind = text.startsWith(">") ? "quoted" : text.startsWith("[") ? "warning" : "frame";
  return h("span", { class: kind, "data-key": text }, text);
}
