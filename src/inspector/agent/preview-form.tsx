import { useState } from "preact/hooks";
import type { Inspection } from "../../client/index.ts";
import { START } from "../../protocol/cursor.ts";
import { LIMITS } from "../../protocol/limits.ts";
import { legibleName } from "../foreign-text.tsx";
import { numeral } from "../parts.tsx";
import type { Asking, Question } from "./question.ts";

const { min, max } = LIMITS.briefingChars;

export function PreviewForm({ inspection: { admin, epoch }, question, ask }: Asking & { inspection: Inspection }) {
  const { session, cursor, prompt, maxChars, recap } = question;
  const sessions = [...new Set([...(admin?.sessions ?? []), ...(session ? [session] : [])])];
  // The first real turn must not take away a preview that is in use.
  const change = (fields: Partial<Question>) => ask({ ...fields, tab: "preview" });
  return (
    <div class="fields">
      <label for="prompt">Prompt</label>
      <textarea
        id="prompt"
        rows={2}
        dir="auto"
        placeholder="What the agent is asked in this turn"
        value={prompt}
        onInput={(event) => change({ prompt: event.currentTarget.value })}
      />
      {sessions.length > 0 && (
        <label>
          Start from
          <select
            value={session ?? ""}
            onChange={(event) => change({ session: event.currentTarget.value || undefined })}
          >
            {sessions.map((name) => (
              <option key={name} value={name}>
                Session {legibleName(name)}
              </option>
            ))}
            <option value="">A cursor</option>
          </select>
        </label>
      )}
      {session === undefined && (
        <NumberField
          label="Cursor: seen up to #"
          initial={cursor.since}
          min={0}
          max={Number.MAX_SAFE_INTEGER}
          fault="Give a whole number from 0 up."
          // A cursor keeps the epoch in which it was typed, so after a restart it is stale, like the agent's own.
          onNumber={(since) => change({ cursor: since === 0 ? START : { since, epoch } })}
        />
      )}
      <NumberField
        label="Budget, in characters"
        initial={maxChars}
        min={min}
        max={max}
        fault={`Give a whole number from ${numeral(min)} to ${numeral(max)}.`}
        onNumber={(maxChars) => change({ maxChars })}
      />
      <label class="check">
        <input type="checkbox" checked={recap} onChange={() => change({ recap: !recap })} /> Recap
      </label>
    </div>
  );
}

interface NumberProps {
  label: string;
  initial: number;
  min: number;
  max: number;
  fault: string;
  onNumber(value: number): void;
}

/** While the number is wrong, the last good one holds. */
function NumberField({ label, initial, fault, onNumber, ...range }: NumberProps) {
  const [isValid, setValid] = useState(true);
  function read({ validity, valueAsNumber }: HTMLInputElement) {
    setValid(validity.valid);
    if (validity.valid) onNumber(valueAsNumber);
  }
  return (
    <>
      <label>
        {label}
        <input
          type="number"
          required
          {...range}
          defaultValue={initial}
          aria-invalid={!isValid}
          onInput={(event) => read(event.currentTarget)}
        />
      </label>
      {!isValid && (
        <p class="fault" role="alert">
          {fault}
        </p>
      )}
    </>
  );
}
