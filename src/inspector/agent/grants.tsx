import type { Inspection } from "../../client/index.ts";
import { Age, ChannelTitle, counted, numeral, Tags } from "../parts.tsx";

/** An agent may have 1,000 channels, which must not push its briefing off the screen. */
const CARDS_UNFOLDED = 8;

/** One card for each channel that the agent reads. */
export function Grants({ channels, admin }: Inspection) {
  const cards = channels.map(({ visible, hidden, tags, lastReceivedAt, ...channel }) => (
    <li key={channel.channelId} class="card">
      <ChannelTitle {...channel} isLink={admin !== undefined} />
      <div class="facts">
        <span>{visible + hidden === 0 ? "No messages to read" : counted(visible, "message")}</span>
        {lastReceivedAt && <Age of={lastReceivedAt} />}
        {hidden > 0 && <span class={visible > 0 ? "badge plain" : "badge warn"}>{numeral(hidden)} hidden from it</span>}
        <Tags tags={tags} />
      </div>
    </li>
  ));
  const folded = cards.splice(CARDS_UNFOLDED);
  return (
    <section id="grants" class="grants" aria-label="Its channels">
      <ul>{cards}</ul>
      {folded.length > 0 && (
        <details>
          <summary>{counted(folded.length, "more channel")}</summary>
          <ul>{folded}</ul>
        </details>
      )}
      {!admin && <p class="hint small">A reader token shows no turns, tags, hidden messages or silent channels.</p>}
    </section>
  );
}
