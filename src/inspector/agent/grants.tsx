import type { WindowMessage } from "../../client/index.ts";
import { Name } from "../foreign-text.tsx";
import { Age, ChannelTitle, counted, LastActivity, LossBadges, numeral, Tags } from "../parts.tsx";
import type { Snapshot } from "./snapshot.ts";

/** An agent may have 1,000 channels, which must not push its briefing off the screen. */
const CARDS_UNFOLDED = 8;

/** One card for each channel that the agent reads. */
export function Grants(snapshot: Snapshot) {
  const { window, listed } = snapshot;
  const heard = new Map<string, WindowMessage[]>();
  for (const message of window.messages) {
    if (!heard.get(message.channelId)?.push(message)) heard.set(message.channelId, [message]);
  }
  const tags = new Map(Object.entries(listed?.association?.tagsByChannel ?? {}));
  const channelIds = listed?.association?.channelIds ?? [...heard.keys()];
  const cards = channelIds.map((id) => (
    <Card key={id} {...snapshot} channelId={id} messages={heard.get(id) ?? []} tags={tags.get(id) ?? []} />
  ));
  const folded = cards.splice(CARDS_UNFOLDED);
  const silent = channelIds.slice(CARDS_UNFOLDED).filter((channelId) => !heard.has(channelId)).length;
  return (
    <section id="grants" class="grants" aria-label="Its channels">
      <ul>{cards}</ul>
      {folded.length > 0 && (
        <details>
          <summary>
            {counted(folded.length, "more channel")}
            {silent > 0 && `, ${numeral(silent)} with nothing to read`}
          </summary>
          <ul>{folded}</ul>
        </details>
      )}
      {!listed && <p class="hint small">A reader token shows no tags, and only the channels that have messages.</p>}
    </section>
  );
}

type CardProps = Snapshot & { channelId: string; messages: WindowMessage[]; tags: string[] };

function Card({ channelId, messages, tags, window, listed }: CardProps) {
  const known = listed?.channels ?? [];
  const summary = known.find((channel) => channel.channelId === channelId);
  const channelName = summary?.channelName ?? messages.findLast((message) => message.channelName)?.channelName;
  const isUnused = summary?.lastActivity === null;
  const namesake = isUnused && known.find((channel) => channel.channelName === channelId);
  const newest = messages.at(-1);
  // The summary is read after the window, so a message that arrived in between would pass for a hidden one.
  const isSameMoment = Date.parse(summary?.lastActivity ?? "") <= Date.parse(window.lastChannelActivity);
  const hidden = summary && isSameMoment ? summary.messageCount - messages.length : 0;
  return (
    <li class="card">
      <ChannelTitle channelId={channelId} channelName={channelName} />
      <div class="facts">
        {!isUnused && <span>{counted(messages.length, "message")}</span>}
        {summary ? <LastActivity {...summary} /> : newest && <Age of={newest.receivedAt} />}
        {summary && <LossBadges {...summary} />}
        {hidden > 0 && <span class={newest ? "badge plain" : "badge warn"}>{numeral(hidden)} hidden from it</span>}
        <Tags tags={tags} />
      </div>
      {namesake && (
        <p class="small">
          This is a channel's name. Associate its id: <Name of={namesake.channelId} kind="id" />
        </p>
      )}
    </li>
  );
}
