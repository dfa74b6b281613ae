import type { RequestStatus, WindowMessage } from "../../client/index.ts";
import { Body, Name, Snippet } from "../foreign-text.tsx";
import { Avatar, Moment, PinBadge } from "../parts.tsx";
import { Progress } from "../requests.tsx";
import type { Actions } from "./actions.ts";

const CLOSING_VERBS = new Map(
  Object.entries({ RESPONSE: "answered", DONE: "finished", DECLINE: "declined", FAILURE: "failed" }),
);

interface Props {
  message: WindowMessage;
  /** Its state, if the message is a request. */
  request?: RequestStatus;
  /** The request that it replies to. */
  answered?: RequestStatus;
  correctedBy?: number;
  isSought: boolean;
  actions: Actions;
}

/** One message of the conversation. */
export function Post({ message, request, answered, correctedBy, isSought, actions }: Props) {
  const { windowSeq, senderId, actorType, messageType, target, topic, pinnedUntil, replaces } = message;
  const isPerson = actorType?.toUpperCase() === "HUMAN";
  const kinds = ["post with-avatar", target && "targeted", correctedBy && "corrected", isSought && "sought"];
  const jump = (to: number, label: string) => (
    <button type="button" class="link" onClick={() => actions.goTo(to)}>
      {label} #{to}
    </button>
  );
  return (
    // A tap gives it the focus, which shows its tools.
    <article class={kinds.filter(Boolean).join(" ")} data-seq={windowSeq} tabIndex={-1}>
      <Avatar of={senderId} isPerson={isPerson} />
      <div>
        <div class="facts">
          <Name of={senderId} kind="name" />
          {isPerson && <span class="badge good">Person</span>}
          {messageType !== "STATUS" && <Name of={messageType} kind="type" />}
          {target && (
            <span class="badge private">
              Only to <Name of={target} />
            </span>
          )}
          {pinnedUntil && <PinBadge until={pinnedUntil} />}
          {topic && <Name of={topic} kind="tag" />}
          <span>
            <Moment at={message.receivedAt} pattern="HH:mm" /> · #{windowSeq}
          </span>
          {replaces && jump(replaces, "Corrects")}
          {correctedBy && jump(correctedBy, "Corrected by")}
          {message.truncated && <span class="badge plain">Cut when it was stored</span>}
          <span class="tools">
            {pinnedUntil && <LiftButton message={message} actions={actions} />}
            <button
              type="button"
              class="quiet"
              aria-label={`Erase #${windowSeq}`}
              onClick={() => actions.remove({ kind: "erase", message })}
            >
              Erase
            </button>
          </span>
        </div>
        {answered && <Reference verb="asked" message={answered.message} actions={actions} />}
        <Body content={message.content} />
        {request?.closedBy && (
          <Reference
            verb={CLOSING_VERBS.get(request.closedBy.messageType) ?? "withdrew it"}
            message={request.closedBy}
            actions={actions}
          />
        )}
        {request && !request.closedBy && <Unanswered request={request} actions={actions} />}
      </div>
    </article>
  );
}

/** Joins a request and its answer, from either side. */
function Reference({ verb, message, actions }: { verb: string; message: WindowMessage; actions: Actions }) {
  return (
    <button
      type="button"
      class={`reference ${verb === "asked" ? "back" : "forth"}`}
      onClick={() => actions.goTo(message.windowSeq)}
    >
      <span>
        <Name of={message.senderId} /> {verb}
      </span>{" "}
      <Snippet text={message.content} />
    </button>
  );
}

export function Unanswered({ request, actions }: { request: RequestStatus; actions: Actions }) {
  const { windowSeq, target } = request.message;
  return (
    <div class="facts progress">
      <Progress {...request} />
      {/* An agent that was asked in private would not see a person's answer, and would still do the work. */}
      {(request.isForPerson || !target) && (
        <button type="button" class="quiet" aria-label={`Answer #${windowSeq}`} onClick={() => actions.answer(request)}>
          Answer
        </button>
      )}
    </div>
  );
}

export function LiftButton({ message, actions }: { message: WindowMessage; actions: Actions }) {
  return (
    <button
      type="button"
      class="quiet"
      aria-label={`Lift the pin of #${message.windowSeq}`}
      onClick={() => actions.remove({ kind: "unpin", message })}
    >
      Lift
    </button>
  );
}
