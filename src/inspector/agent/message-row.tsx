import type { InspectedMessage } from "../../client/index.ts";
import { associate, Fix } from "../commands.tsx";
import { Name, Prose } from "../foreign-text.tsx";
import { Age, counted, Moment, numeral } from "../parts.tsx";

/** A message that is longer or taller than these is folded. */
const PREVIEW_LINES = /^(?:[^\n]*\n){5}[^\n]*/;
const PREVIEW_CHARS = 500;

const MARKS: Record<InspectedMessage["mark"], { label: string; tone: string; isInText?: true; why?: string }> = {
  shown: { label: "In briefing", tone: "good", isInText: true },
  shortened: { label: "Shortened", tone: "warn", isInText: true, why: "Only a part fitted. Raise maxChars." },
  repeat: { label: "Repeat", tone: "plain", why: "The text or the prompt already says this." },
  replaced: { label: "Replaced", tone: "plain" },
  left_out: { label: "Left out", tone: "warn", why: "It did not fit. Raise maxChars." },
  seen: { label: "Not new", tone: "plain" },
  absent: { label: "Not in this turn", tone: "plain" },
  later: { label: "Came later", tone: "plain" },
  hidden: { label: "Hidden from it", tone: "warn" },
  elsewhere: { label: "Not on its channels", tone: "warn" },
};

interface Props extends InspectedMessage {
  agentId: string;
  /** Left out where there is no history to show. */
  showTurnsOf?: (windowSeq: number) => void;
}

export function MessageRow(props: Props) {
  const { message, mark, replacedBy } = props;
  const { windowSeq, senderId, messageType, target, channelName, channelId, topic, pinnedUntil, replaces } = message;
  const { label, tone, isInText, why } = MARKS[mark];
  return (
    <li class={isInText ? "message" : "message left-out"} data-seq={windowSeq}>
      <div class="byline">
        <div>
          <Name of={senderId} kind="name" />
          <Name of={messageType} kind="type" />
          {target && (
            <span>
              to <Name of={target} />
            </span>
          )}
        </div>
        <span class={`badge ${tone}`}>{label}</span>
      </div>
      <Body content={message.content} />
      <div class="facts">
        <span>#{windowSeq}</span>
        <Name of={channelName || channelId} />
        {topic && (
          <span>
            topic <Name of={topic} />
          </span>
        )}
        <Age of={message.receivedAt} />
        {pinnedUntil && (
          <span class="badge pin">
            Pinned until <Moment at={pinnedUntil} />
          </span>
        )}
        {replaces && <span class="badge plain">Replaces #{replaces}</span>}
        {replacedBy && <span>replaced by #{replacedBy}</span>}
        {message.truncated && <span class="badge plain">Cut when it was stored</span>}
        <ShownIn {...props} />
      </div>
      {why && <p class="cause">{why}</p>}
      {(mark === "hidden" || mark === "elsewhere") && <NoAccess {...props} />}
    </li>
  );
}

function ShownIn({ message, turns, confirmedTurns, showTurnsOf }: Props) {
  if (!showTurnsOf || turns === 0) return null;
  const unconfirmed = turns - confirmedTurns;
  return (
    <button type="button" class="link" onClick={() => showTurnsOf(message.windowSeq)}>
      In {counted(turns, "turn")}
      {unconfirmed > 0 && `, ${numeral(unconfirmed)} not confirmed`}
    </button>
  );
}

function NoAccess({ agentId, message, mark, missingTag }: Props) {
  return (
    <div class="cause">
      {mark === "elsewhere" && "This agent is not associated with the channel. "}
      {missingTag && (
        <>
          It is for <Name of={missingTag} kind="tag" />, which is neither this agent's id nor one of its tags there.
        </>
      )}
      <Fix
        title="If it should see this"
        lines={[associate(agentId, message.channelId, missingTag ? [missingTag] : [])]}
      >
        This opens {missingTag ? "every message with that target on the channel" : "the whole channel"} to it:
      </Fix>
    </div>
  );
}

function Body({ content }: { content: string }) {
  if (content.trim() === "") return <p class="hint">No text</p>;
  const opening = content.slice(0, PREVIEW_CHARS).replace(/[\ud800-\udbff]$/, "");
  const preview = PREVIEW_LINES.exec(opening)?.[0] ?? opening;
  if (preview.length >= content.trimEnd().length) return <Prose text={content} />;
  return (
    <div class="long">
      <Prose text={`${preview}…`} />
      <details>
        <summary>Whole message</summary>
        <Prose text={content} />
      </details>
    </div>
  );
}
