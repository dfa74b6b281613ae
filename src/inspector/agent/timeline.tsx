import { useState } from "preact/hooks";
import type { BriefingResult } from "../../briefing/brief.ts";
import type { ContextWindow, WindowMessage } from "../../client/index.ts";
import { SendCommand } from "../commands.tsx";
import { useSettled } from "../live.ts";
import { Empty, numeral } from "../parts.tsx";
import { MessageRow } from "./message-row.tsx";

/** A window may hold 10,000 messages. The search reaches all of them. */
const MAX_ROWS = 200;

export function Timeline({ window, ...turn }: { window: ContextWindow; briefing: BriefingResult }) {
  const [search, setSearch] = useState("");
  const [onlyLeftOut, setOnlyLeftOut] = useState(false);
  const { messages, lastEvictionWindowSeq: evicted, lastExpiredWindowSeq: expired } = window;
  const shown = new Set(turn.briefing.shown);
  const needle = folded(useSettled(search).trim());
  const found = messages.filter(
    (message) => !(onlyLeftOut && shown.has(message.windowSeq)) && mentions(message, needle),
  );
  const rows = found.slice(-MAX_ROWS).reverse();
  return (
    <section class="card timeline" aria-labelledby="timeline-title">
      <header>
        <h2 id="timeline-title">
          Timeline{" "}
          <span id="timeline-total" class="total">
            {numeral(messages.length)}
          </span>
        </h2>
        <label class="check">
          <input type="checkbox" onChange={() => setOnlyLeftOut(!onlyLeftOut)} /> Only left out
        </label>
        <input
          type="search"
          aria-label="Find a message"
          placeholder="Find a message"
          onInput={(event) => setSearch(event.currentTarget.value)}
        />
      </header>
      <p class="footnote">Newest first. Messages targeted at other agents are not shown.</p>
      <div id="timeline-rows">
        {evicted > 0 && (
          <p class="notice">Some messages up to #{evicted} were dropped to make room. Qhorus has them.</p>
        )}
        {expired > 0 && <p class="notice">Some messages up to #{expired} have expired. Qhorus has them.</p>}
        {rows.length === 0 && whyEmpty(window, needle)}
        <ol class="rows">
          {rows.map((row) => (
            <MessageRow key={row.windowSeq} message={row} isShown={shown.has(row.windowSeq)} {...turn} />
          ))}
        </ol>
        {found.length > rows.length && (
          <p class="footnote">
            The newest {MAX_ROWS} of {numeral(found.length)}. Use the search to find older ones.
          </p>
        )}
      </div>
    </section>
  );
}

function folded(text: string): string {
  return text.normalize("NFC").toLowerCase();
}

function mentions(message: WindowMessage, needle: string): boolean {
  if (needle === "") return true;
  const { content, senderId, messageType, channelName, channelId, target, topic, correlationId } = message;
  const texts = [content, senderId, messageType, channelName, channelId, target, topic, correlationId];
  return texts.some((text) => text && folded(text).includes(needle));
}

function whyEmpty({ messages, lastWindowSeq }: ContextWindow, needle: string) {
  if (lastWindowSeq === 0)
    return (
      <Empty title="No messages yet">
        Check that Qhorus posts to these channel ids, or send one.
        <SendCommand />
      </Empty>
    );
  if (messages.length === 0)
    return <Empty title="Nothing to read">What its channels carried is gone, or was targeted at other agents.</Empty>;
  if (needle === "") return <Empty title="Nothing is left out">Every message is in the briefing.</Empty>;
  return (
    <Empty title="No message matches">
      It may be on a channel that this agent does not read, targeted at another agent, dropped or expired. Messages of
      type EVENT are never kept.
    </Empty>
  );
}
