// The part that a message plays in a request, by its type.
import type { WindowMessage } from "../protocol/types.ts";

const ASKING_TYPES = new Set(["QUERY", "COMMAND", "PROPOSE"]);
const CLOSING_TYPES = new Set(["RESPONSE", "DONE", "DECLINE", "FAILURE"]);

type Typed = Pick<WindowMessage, "messageType">;

export const isAsking = ({ messageType }: Typed) => ASKING_TYPES.has(messageType);
export const isHandoff = ({ messageType }: Typed) => messageType === "HANDOFF";
export const isClosing = ({ messageType }: Typed) => CLOSING_TYPES.has(messageType);

/** In Qhorus a RESPONSE only discusses a proposal. */
export function canClose(answer: Typed, request: Typed): boolean {
  return isClosing(answer) && !(answer.messageType === "RESPONSE" && request.messageType === "PROPOSE");
}

/** The `correlationId` of a reply. A request that has none goes by its number, so that an answer can still name it. */
export function threadOf(message: WindowMessage): string | null {
  return message.correlationId ?? (isAsking(message) || isHandoff(message) ? `#${message.windowSeq}` : null);
}

/** The items that share each key, in their order. Those without a key are left out. */
export function groupBy<Item>(items: readonly Item[], keyOf: (item: Item) => string | null): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (key === null) continue;
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** By number, the last correction of each message that was replaced. */
export function correctionsIn(messages: readonly WindowMessage[]): Map<number, WindowMessage> {
  const corrections = new Map<number, WindowMessage>();
  for (const message of messages.filter(({ replaces }) => replaces !== undefined).reverse()) {
    const replaced = message.replaces as number;
    if (!corrections.has(replaced)) corrections.set(replaced, corrections.get(message.windowSeq) ?? message);
  }
  return corrections;
}
