import type { RequestStatus, WindowMessage } from "../client/index.ts";
import { Name } from "./foreign-text.tsx";
import { timeSince } from "./parts.tsx";

/** Who asked whom. */
export function Parties({ senderId, target }: WindowMessage) {
  return (
    <span>
      <Name of={senderId} kind="name" /> asks {target ? <Name of={target} kind="name" /> : "anyone"}
    </span>
  );
}

/** How far an unanswered request has come, and for how long it has waited. */
export function Progress({ message, state, seenBy, isForPerson }: RequestStatus) {
  const age = timeSince(message.receivedAt);
  const sight =
    seenBy.length > 0
      ? ["Seen by ", <Name key="" of={seenBy.join(", ")} />]
      : state === "seen"
        ? "Handed on"
        : "Not yet seen";
  return (
    <>
      <span class={`badge ${state === "overdue" || isForPerson ? "warn" : "plain"}`}>
        {isForPerson ? "Waits for a person" : state === "overdue" ? "Overdue" : "Unanswered"}
        {age && ` · ${age}`}
      </span>
      {!isForPerson && <span>{sight}</span>}
    </>
  );
}
