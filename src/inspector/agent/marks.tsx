import type { InspectedMessage, TurnSummary } from "../../client/index.ts";
import { Moment, numeral } from "../parts.tsx";

/** Of the text that is shown. An old turn does not say. */
export type Budget = Pick<TurnSummary, "maxChars" | "recap">;

export const MARKS: Record<InspectedMessage["mark"], { label: string; tone: string; isInText?: true }> = {
  shown: { label: "In briefing", tone: "good", isInText: true },
  shortened: { label: "Shortened", tone: "warn", isInText: true },
  repeat: { label: "Repeat", tone: "plain" },
  replaced: { label: "Replaced", tone: "plain" },
  left_out: { label: "Left out", tone: "warn" },
  missed: { label: "Missed", tone: "warn" },
  seen: { label: "Not new", tone: "plain" },
  not_open: { label: "Not open to it then", tone: "warn" },
  absent: { label: "Not in this turn", tone: "plain" },
  later: { label: "Came later", tone: "plain" },
  hidden: { label: "Hidden from it", tone: "warn" },
  elsewhere: { label: "Not on its channels", tone: "warn" },
};

/** A turn is about its prompt, or about a new request where the prompt names no subject. */
const RECALLED_FOR: Record<NonNullable<InspectedMessage["recalledFor"]>, string> = {
  words: "it shares words with what the turn is about",
  meaning: "it is near in meaning to what the turn is about",
  lasts: "it bears on what the turn is about, and reads like a rule, warning, decision or deadline",
  follows: "it is the later word on a recalled message, a pin or a request",
  kept: "the turn before recalled it, and this prompt continues that one",
};

/** The cause behind a mark. */
export function Why(props: InspectedMessage & { budget: Budget }) {
  const cause = causeOf(props, props.budget);
  return (
    <>
      {props.recalledFor && !props.message.pinnedUntil && (
        <p class="recalled">Recalled because {RECALLED_FOR[props.recalledFor]}.</p>
      )}
      {cause && <p class="cause">{cause}</p>}
    </>
  );
}

function causeOf({ mark, missedIn }: InspectedMessage, budget: Budget) {
  switch (mark) {
    case "shortened":
      return `Only a part fitted in ${budgetOf(budget)}.`;
    case "left_out":
      return `It was new, and did not fit in ${budgetOf(budget)}.`;
    case "missed":
      return (
        missedIn && (
          <>
            It did not fit in {budgetOf(missedIn)} on <Moment at={missedIn.at} />. That turn counted it as omitted, and
            it was not offered as new again.
          </>
        )
      );
    case "seen":
      return budget.recap
        ? `It was not new to the session, and the recap gave ${budgetOf(budget)} to other messages.`
        : "It was not new to the session. Recap is off, since the host keeps the earlier texts.";
    case "repeat":
      return "The text or the prompt already says this.";
    case "not_open":
      return "The agent did not have its channel or tag at the time, or the host asked for other channels only.";
    case "absent":
      return "An earlier release stored this turn, and did not record why.";
    default:
      return undefined;
  }
}

function budgetOf({ maxChars }: Budget): string {
  return maxChars === undefined ? "the budget" : `the budget of ${numeral(maxChars)} characters`;
}

export function BudgetAdvice({ rows, budget }: { rows: InspectedMessage[]; budget: Budget }) {
  const lacksRoom = ({ mark }: InspectedMessage) =>
    ["shortened", "left_out", "missed"].includes(mark) || (mark === "seen" && budget.recap);
  if (!rows.some(lacksRoom)) return null;
  return (
    <p id="budget-advice" class="footnote advice">
      The host sets the budget: it is <code>maxChars</code> in the OpenClaw plugin's settings, or in your own request
      for a turn. The hooks of coding hosts use the default. A pinned message gets room first.
    </p>
  );
}
