import { useState } from "preact/hooks";
import type { BriefingResult } from "../../briefing/brief.ts";
import type { ContextWindow } from "../../client/index.ts";
import { START } from "../../protocol/cursor.ts";
import { LIMITS } from "../../protocol/limits.ts";
import { numeral } from "../parts.tsx";

const { min, max, default: usual } = LIMITS.briefingChars;

export function useTurnForm() {
  const [options, setOptions] = useState({ prompt: "", maxChars: Number(usual), cursor: START, recap: true });
  return { options, change: (change: Partial<typeof options>) => setOptions({ ...options, ...change }) };
}

interface Props {
  form: ReturnType<typeof useTurnForm>;
  window: ContextWindow;
  briefing: BriefingResult;
}

export function BriefingPanel({ form: { options, change }, window, briefing: { text, shown } }: Props) {
  const [isBudgetGood, setBudgetGood] = useState(true);
  const [isCursorGood, setCursorGood] = useState(true);
  // While a number is wrong, the last good one holds.
  function readBudget({ validity, valueAsNumber }: HTMLInputElement) {
    setBudgetGood(validity.valid);
    if (validity.valid) change({ maxChars: valueAsNumber });
  }
  function readCursor({ validity, valueAsNumber: since }: HTMLInputElement) {
    setCursorGood(validity.valid);
    // A cursor keeps the epoch in which it was typed, so after a restart it is stale, like the agent's own.
    if (validity.valid) change({ cursor: since ? { since, epoch: window.epoch } : START });
  }
  return (
    <section class="card briefing" aria-labelledby="briefing-title">
      <header>
        <h2 id="briefing-title">Briefing</h2>
        <p id="briefing-size" class="hint small">
          {numeral(text.length)} of {numeral(options.maxChars)} characters · {numeral(shown.length)} shown ·{" "}
          {numeral(window.messages.length - shown.length)} left out
        </p>
      </header>
      <div class="turn">
        <label for="prompt">Prompt</label>
        <textarea
          id="prompt"
          rows={2}
          dir="auto"
          placeholder="What the agent is asked in this turn"
          value={options.prompt}
          onInput={(event) => change({ prompt: event.currentTarget.value })}
        />
        <label>
          Budget, in characters
          <input
            type="number"
            required
            min={min}
            max={max}
            defaultValue={options.maxChars}
            aria-invalid={!isBudgetGood}
            onInput={(event) => readBudget(event.currentTarget)}
          />
        </label>
        <label>
          Cursor: seen up to #
          <input
            type="number"
            min={0}
            placeholder="0"
            defaultValue={options.cursor.since || ""}
            aria-invalid={!isCursorGood}
            onInput={(event) => readCursor(event.currentTarget)}
          />
        </label>
        <label class="check">
          <input type="checkbox" checked={options.recap} onChange={() => change({ recap: !options.recap })} /> Recap
        </label>
        <p id="turn-fault" class="fault" role="alert">
          {!isBudgetGood && `The budget must be a whole number from ${numeral(min)} to ${numeral(max)}. `}
          {!isCursorGood && "The cursor must be a whole number from 0 up."}
        </p>
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: not every browser lets the keyboard reach a box that scrolls */}
      <section class="briefing-view" aria-label="The text for the prompt" tabIndex={0}>
        <pre id="briefing-text">
          {text.split(/(?<=\n)/).map((line) => (
            <span key={line} class={line.startsWith(">") ? "quoted" : line.startsWith("[") ? "warning" : "frame"}>
              {line}
            </span>
          ))}
        </pre>
      </section>
      <p class="footnote">The exact text for such a turn. Looking does not affect the agent's next turn.</p>
    </section>
  );
}
