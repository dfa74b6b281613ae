import type { InspectedMessage } from "../../client/index.ts";
import { associate, Fix } from "../commands.tsx";
import { Body, Name } from "../foreign-text.tsx";
import { Age, counted, numeral, PinBadge } from "../parts.tsx";
import { type Budget, MARKS, Why } from "./marks.tsx";

interface Props extends InspectedMessage {
  agentId: string;
  budget: Budget;
  /** Left out where there is no history to show. */
  showTurnsOf?: (windowSeq: number) => void;
}

export function MessageRow(props: Props) {
  const { message, mark, replacedBy } = props;
  const { windowSeq, senderId, messageType, target, channelName, channelId, topic, pinnedUntil, replaces } = message;
  const { label, tone, isInText } = MARKS[mark];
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
        {pinnedUntil && <PinBadge until={pinnedUntil} />}
        {replaces && <span class="badge plain">Replaces #{replaces}</span>}
        {replacedBy && <span>replaced by #{replacedBy}</span>}
        {message.truncated && <span class="badge plain">Cut when it was stored</span>}
        {props.isClosedNow && <span class="badge warn">The agent has lost access to it since</span>}
        <ShownIn {...props} />
      </div>
      <Why {...props} />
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
