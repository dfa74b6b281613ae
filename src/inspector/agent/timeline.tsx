import type { Inspection } from "../../client/index.ts";
import { counted, Empty, numeral } from "../parts.tsx";
import { Losses } from "./losses.tsx";
import { MessageRow } from "./message-row.tsx";
import type { Asking } from "./question.ts";

type Props = Asking & { agentId: string; inspection: Inspection };

export function Timeline(props: Props) {
  const { agentId, inspection, question, ask } = props;
  const { messages, total, matches, filteredOut, losses, admin } = inspection;
  const showTurnsOf = (windowSeq: number) => ask({ tab: "turns", search: `#${windowSeq}` });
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
        Pins first, then the newest. The marks are for {markedText(inspection)}.
        {!admin && " Messages targeted at other agents are not shown."}
      </p>
      <div id="timeline-rows">
        {messages.length === 0 && <WhyEmpty {...props} />}
        {filteredOut > 0 && question.search.trim() !== "" && (
          <p class="notice">
            “Only left out” hides {counted(filteredOut, "matching message")}.{" "}
            <button type="button" class="link" onClick={() => ask({ onlyLeftOut: false })}>
              Show all
            </button>
          </p>
        )}
        <Losses losses={losses} />
        <ol class="rows">
          {messages.map((row) => (
            <MessageRow
              key={row.message.windowSeq}
              {...row}
              agentId={agentId}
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

/** A search for a number moves to a turn that showed it, which need not be the one that the operator chose. */
function markedText({ turn, sought, admin }: Inspection): string {
  if (!turn) return "the preview";
  if (sought === null) return "the chosen turn";
  if (!admin?.turns?.length) return "the newest turn";
  return `a turn that showed #${sought}. To see what another turn did with it, search for its words`;
}

function WhyEmpty({ inspection, question }: Props) {
  const { sought, currentWindowSeq, filteredOut, losses, admin } = inspection;
  if (question.search.trim() === "") {
    if (filteredOut > 0) return <Empty title="Nothing is left out">The text holds every message.</Empty>;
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
