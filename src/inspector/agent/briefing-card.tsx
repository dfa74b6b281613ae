import type { Inspection, TurnSummary } from "../../client/index.ts";
import { Name } from "../foreign-text.tsx";
import { Moment, numeral } from "../parts.tsx";
import { PreviewForm } from "./preview-form.tsx";
import { type Asking, NEWEST_TURN } from "./question.ts";
import { TO_THE_SECOND, Turns } from "./turns.tsx";

/** One text: that of a real turn, or a preview. */
export function BriefingCard(props: Asking & { inspection: Inspection }) {
  const { inspection, question, ask } = props;
  const { admin, turn, text, shown, omitted } = inspection;
  const tab = question.tab ?? (turn ? "turns" : "preview");
  const hasText = tab === "preview" || turn !== null;
  const { session = admin?.sessions[0], maxChars = question.maxChars, recap = question.recap } = turn ?? {};
  const preview = () => ask({ tab: "preview", session, maxChars, recap });
  return (
    <section class="card briefing" aria-label="Briefing">
      <header>
        {admin ? (
          <div class="tabs">
            <button type="button" aria-pressed={tab === "turns"} onClick={() => ask({ tab: "turns" })}>
              Real turns
            </button>
            <button type="button" aria-pressed={tab === "preview"} onClick={() => tab === "turns" && preview()}>
              Preview
            </button>
          </div>
        ) : (
          <h2>Briefing</h2>
        )}
        {hasText && (
          <p id="briefing-size" class="hint small">
            {numeral(text.length)} characters · {numeral(shown)} shown · {numeral(omitted)} did not fit
          </p>
        )}
      </header>
      {tab === "turns" ? <Turns {...props} /> : <PreviewForm {...props} />}
      {hasText && (
        <>
          <Caption {...props} />
          {/* biome-ignore lint/a11y/noNoninteractiveTabindex: not every browser lets the keyboard reach a box that scrolls */}
          <section key={turn?.turnId} class="briefing-view" aria-label="The text for the prompt" tabIndex={0}>
            <pre id="briefing-text">
              {text.split(/(?<=\n)/).map((line, index) => (
                <span key={index} class={colourOf(line)}>
                  {line}
                </span>
              ))}
            </pre>
          </section>
          <p class="footnote">{footnoteOf(inspection)}</p>
        </>
      )}
    </section>
  );
}

/** Says which text this is, since a search or an expiry can bring another than the one that was chosen. */
function Caption({ inspection: { turn, admin, agentHasAssociation }, question }: Asking & { inspection: Inspection }) {
  const isChosen = ({ turnId }: TurnSummary) => turnId === question.turnId;
  const isReplaced = question.tab !== "preview" && question.turnId !== NEWEST_TURN && !(turn && isChosen(turn));
  return (
    <div id="caption">
      {isReplaced && !admin?.turns?.some(isChosen) && (
        <p class="notice">The turn that you chose is no longer kept. This is another.</p>
      )}
      {!turn && !agentHasAssociation && (
        <p class="notice">
          The agent has no channels now, so a turn gets no text. What it was told before is under Real turns.
        </p>
      )}
      <p class="caption">
        {turn ? (
          <>
            Turn of <Moment at={turn.at} pattern={TO_THE_SECOND} />, session <Name of={turn.session} kind="name" />
          </>
        ) : (
          <>
            Preview for now, from{" "}
            {question.session ? ["session ", <Name key="" of={question.session} kind="name" />] : "a cursor"}
          </>
        )}
      </p>
    </div>
  );
}

function colourOf(line: string): string {
  if (line.startsWith(">")) return "quoted";
  return /^\[(?!team|idle)/.test(line) ? "warning" : "frame";
}

function footnoteOf({ turn }: Inspection): string {
  if (!turn) return "What such a turn would be given now. Looking moves no session.";
  if (turn.confirmed) return "The exact text. The host confirmed that the model got it.";
  return "The exact text. The host has not confirmed that the model got it, so this turn counted no message as seen.";
}
