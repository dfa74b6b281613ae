import type { Inspection } from "../../client/index.ts";
import { Prose } from "../foreign-text.tsx";
import { counted, Empty, numeral } from "../parts.tsx";
import { Losses } from "./losses.tsx";
import { BudgetAdvice } from "./marks.tsx";
import { MessageRow } from "./message-row.tsx";
import { type Asking, NEWEST_TURN } from "./question.ts";

type Props = Asking & { agentId: string; inspection: Inspection };

export function Timeline(props: Props) {
  const { agentId, inspection, question, ask } = props;
  const { messages, total, matches, filteredOut, losses, admin, goneQuotes } = inspection;
  const showTurnsOf = (windowSeq: number) =>
    ask({ tab: "turns", turnId: NEWEST_TURN, turnsOf: undefined, search: `#${windowSeq}` });
  const budget = inspection.turn ?? question;
  return (
    <section class="card timeline" aria-labelledby="timeline-title">
      <header>
        <h2 id="timeline-title">
          Timeline{" "}
          <span id="timeline-total" class="total">
            {numeral(total)}
          </span>
        </h2>
        <label class="check">
          <input
            type="checkbox"
            checked={question.onlyLeftOut}
            onChange={() => ask({ onlyLeftOut: !question.onlyLeftOut })}
          />{" "}
          Only left out
        </label>
        <input
          type="search"
          aria-label="Find a message"
          placeholder="Find words, or #12"
          maxLength={1000}
          value={question.search}
          onInput={(event) => ask({ search: event.currentTarget.value })}
        />
      </header>
      <p class="footnote">
        Pins first, then the newest. The marks are for the {inspection.turn ? "turn" : "preview"} whose text is shown.
        {!admin && " Messages targeted at other agents are not shown."}
      </p>
      <div id="timeline-rows">
        {goneQuotes ? (
          <GoneQuotes quotes={goneQuotes} sought={inspection.sought} />
        ) : (
          messages.length === 0 && <WhyEmpty {...props} />
        )}
        {filteredOut > 0 && question.search.trim() !== "" && (
          <p class="notice">
            “Only left out” hides {counted(filteredOut, "matching message")}.{" "}
            <button type="button" class="link" onClick={() => ask({ onlyLeftOut: false })}>
              Show all
            </button>
          </p>
        )}
        <Losses losses={losses} />
        <BudgetAdvice rows={messages} budget={budget} />
        <ol class="rows">
          {messages.map((row) => (
            <MessageRow
              key={row.message.windowSeq}
              {...row}
              agentId={agentId}
              budget={budget}
              showTurnsOf={admin?.turns ? showTurnsOf : undefined}
            />
          ))}
        </ol>
        {matches > messages.length && (
          <p class="footnote">
            The first {numeral(messages.length)} of {numeral(matches)}. Use the search to find older ones.
          </p>
        )}
      </div>
    </section>
  );
}

function GoneQuotes({ quotes, sought }: { quotes: string[]; sought: number | null }) {
  return (
    <div id="gone-quotes" class="gone-quotes">
      <p>
        <span class="badge good">In briefing</span> This turn quotes{" "}
        {sought === null ? "these words from a message that" : `#${sought}, which`} is no longer held.
      </p>
      {quotes.map((quote, index) => (
        <Prose key={index} text={quote} />
      ))}
    </div>
  );
}

function WhyEmpty({ inspection, question }: Props) {
  const { sought, currentWindowSeq, filteredOut, losses, admin } = inspection;
  if (question.search.trim() === "") {
    if (filteredOut > 0) {
      return (
        <Empty title="No message that is still held was left out">
          {losses.length > 0 && "Those named below are gone, and the text may lack them."}
        </Empty>
      );
    }
    return (
      <Empty title="No messages to read">{losses.length === 0 && "Its channels hold nothing that it may see."}</Empty>
    );
  }
  if (filteredOut > 0) return null;
  if (sought !== null && sought > currentWindowSeq) {
    return (
      <Empty title={`There is no #${sought} yet`}>The newest message on any channel is #{currentWindowSeq}.</Empty>
    );
  }
  return (
    <Empty title={sought === null ? "No message matches" : `#${sought} was not found`}>
      {losses.length > 0 && "It may be among those named below. "}
      {!admin && "If it is for another agent or on another channel, only an admin token can find it. "}
      {admin &&
        sought !== null &&
        losses.length === 0 &&
        "Its channels are not known to have lost it, so it was on another, or went before they had a reader."}
      {admin && sought === null && "Of other channels, only the newest messages were searched. "}
      {sought === null &&
        "These leave no trace: an EVENT, a refused post, one sent during an outage, and one that went before its channel had a reader."}
    </Empty>
  );
}
