import type { BriefingResult } from "../../briefing/brief.ts";
import type { WindowMessage } from "../../client/index.ts";
import { Name, Prose } from "../foreign-text.tsx";
import { Age } from "../parts.tsx";

/** A message that is longer or taller than these is folded. */
const PREVIEW_LINES = /^(?:[^\n]*\n){5}[^\n]*/;
const PREVIEW_CHARS = 500;

interface Props {
  message: WindowMessage;
  isShown: boolean;
  briefing: BriefingResult;
}

export function MessageRow(props: Props) {
  const { windowSeq, senderId, messageType, target, channelName, channelId, topic, receivedAt } = props.message;
  return (
    <li class={props.isShown ? "message" : "message left-out"} data-key={windowSeq}>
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
        <Mark {...props} />
      </div>
      <Body content={props.message.content} />
      <div class="facts">
        <span>#{windowSeq}</span>
        <Name of={channelName || channelId} />
        {topic && (
          <span>
            topic <Name of={topic} />
          </span>
        )}
        <Age of={receivedAt} />
        {props.message.truncated && <span class="badge plain">Cut at 64 KiB</span>}
      </div>
    </li>
  );
}

function Mark({ message, isShown, briefing }: Props) {
  if (!isShown && !briefing.omitted.includes(message.windowSeq))
    return <span class="badge plain">Left out, before cursor</span>;
  if (isShown && !briefing.shortened.includes(message.windowSeq)) return <span class="badge good">In briefing</span>;
  return <span class="badge warn">{isShown ? "Shortened" : "Left out"}</span>;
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
