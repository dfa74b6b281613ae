import type { Loss } from "../../client/index.ts";
import { Name } from "../foreign-text.tsx";
import { numeral } from "../parts.tsx";

const LINES_UNFOLDED = 3;

/** What the agent's channels have lost, each with the setting that would have kept it. */
export function Losses({ losses }: { losses: Loss[] }) {
  if (losses.length === 0) return null;
  const lines = losses.map((loss) => <LossLine key={`${loss.cause} ${loss.channel?.channelId}`} {...loss} />);
  const folded = lines.splice(LINES_UNFOLDED);
  return (
    <div id="losses" class="notice losses">
      {lines}
      {folded.length > 0 && (
        <details>
          <summary>{numeral(folded.length)} more</summary>
          {folded}
        </details>
      )}
    </div>
  );
}

function LossLine(loss: Loss) {
  const { channel, upTo } = loss;
  return (
    <p>
      Messages up to #{upTo}{" "}
      {channel && (
        <>
          on <Name of={channel.channelName || channel.channelId} />
        </>
      )}{" "}
      {fateOf(loss)}
    </p>
  );
}

function fateOf({ cause, channel }: Loss): string {
  if (cause === "expired") return "have expired. Raise CCW_TTL, or pin what must last.";
  if (cause === "cut")
    return "are held, but beyond what one turn reads. Give the agent fewer channels, or pin what must last.";
  if (channel && channel.messageCount >= channel.capacity) {
    return `were dropped: the channel keeps its newest ${numeral(channel.capacity)}. Raise CCW_CHANNEL_CAPACITY, or pin what must last.`;
  }
  return "were dropped to make room. Raise CCW_MAX_BYTES or CCW_CHANNEL_CAPACITY, or pin what must last.";
}
