import { useLayoutEffect, useState } from "preact/hooks";
import type { QhorusEvent, RequestStatus } from "../../client/index.ts";
import { targetFor } from "../../protocol/ids.ts";
import { FOREVER } from "../../protocol/limits.ts";
import { storage } from "../access.tsx";
import { legibleName } from "../foreign-text.tsx";
import { useSettled } from "../live.ts";

const NAME_KEY = "ccw-name";

export const KINDS = { remark: "Remark", request: "Request", rule: "Rule", answer: "Answer", decline: "Decline" };

export interface Draft {
  /** Changes with every edit, so that the service stores once what is sent twice. */
  id: string;
  content: string;
  kind: keyof typeof KINDS;
  /** An agent's id, or nothing for everyone. */
  to: string;
  senderId: string;
}

/** The draft lives in the tab's history, so a look at an agent's page does not lose it. */
export function useDraft(answered: RequestStatus | undefined) {
  const knownName = storage("localStorage")?.getItem(NAME_KEY);
  const [draft, setDraft] = useState<Draft>(
    () =>
      history.state?.draft ?? { id: newDraftId(), content: "", kind: "remark", to: "", senderId: knownName ?? "owner" },
  );
  const edit = (change: Partial<Draft>) => setDraft((last) => ({ ...last, ...change, id: newDraftId() }));
  const isAnswer = draft.kind === "answer" || draft.kind === "decline";
  useLayoutEffect(() => {
    if (!answered) return;
    const { senderId: asker, target } = answered.message;
    const asked = answered.isForPerson && target?.replace(/^instance:/, "");
    edit({ kind: "answer", senderId: (!knownName && asked) || draft.senderId });
    // What was written for one agent must not be left addressed to everyone.
    return () =>
      setDraft((last) => ({ ...last, id: newDraftId(), kind: "remark", to: target && last.content ? asker : last.to }));
  }, [answered]);
  const settled = useSettled(draft);
  // Without its request, a private answer would come back as a remark to all.
  useLayoutEffect(() => history.replaceState({ ...history.state, draft: isAnswer ? undefined : draft }, ""), [settled]);
  return { draft, edit };
}

export function placeholderOf({ kind, to }: Draft): string {
  const whom = to ? legibleName(to) : "the team";
  return {
    remark: `Tell ${whom} something`,
    request: `Ask ${whom} for something. It stays open until it is answered`,
    rule: `Give ${whom} a rule. It holds until you lift it`,
    answer: "Your answer closes the request",
    decline: "Say why not. This closes the request",
  }[kind];
}

export function rememberName(senderId: string): void {
  storage("localStorage")?.setItem(NAME_KEY, senderId);
}

/** `crypto.randomUUID` is missing on a page that is served without TLS. */
function newDraftId(): string {
  return `page-${crypto.getRandomValues(new BigUint64Array(1))[0]?.toString(16)}`;
}

export function eventOf(
  { id, content, kind, to, senderId }: Draft,
  answered: RequestStatus | undefined,
): Omit<QhorusEvent, "channelId"> {
  const event = {
    messageId: id,
    senderId,
    actorType: "HUMAN",
    content,
    messageType: "STATUS",
    target: to ? targetFor(to) : undefined,
  };
  if (answered) {
    const { senderId: asker, target, messageType } = answered.message;
    const closing = kind === "decline" ? "DECLINE" : messageType === "QUERY" ? "RESPONSE" : "DONE";
    // An answer is as private as its request.
    return {
      ...event,
      messageType: closing,
      correlationId: answered.correlationId,
      target: target && targetFor(asker),
    };
  }
  if (kind === "request") return { ...event, messageType: "COMMAND", correlationId: id };
  return kind === "rule" ? { ...event, pinnedUntil: FOREVER } : event;
}
