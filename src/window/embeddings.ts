// Which messages wait for the model, and what is kept of its work.
import type { Vectors } from "../protocol/meaning.ts";
import type { WindowMessage } from "../protocol/types.ts";
import { decodeMessage } from "./message.ts";
import type { TenantState } from "./state/state.ts";

export interface Embedded {
  message: WindowMessage;
  vectors: Vectors;
}

/** Pins first, then the newest. */
export function unembeddedIn({ messages, embeddings, rules, usage }: TenantState, limit: number): WindowMessage[] {
  const found: WindowMessage[] = [];
  const wanted = Math.min(limit, usage.unembedded);
  for (const index of [messages.index.pinsByEnd, messages.index.unpinnedByAge]) {
    for (const { windowSeq, json } of index.descending()) {
      if (found.length >= wanted) return found;
      if (embeddings.get(windowSeq)?.modelId !== rules.modelId) found.push(decodeMessage(json));
    }
  }
  return found;
}

export function keepVectors({ messages, embeddings, rules }: TenantState, { message, vectors }: Embedded): void {
  const { modelId } = rules;
  // It may have gone meanwhile, and in a new epoch its number may be another's.
  const isHeld = messages.get(message.windowSeq)?.at === Date.parse(message.receivedAt);
  if (isHeld && modelId !== undefined) embeddings.set(message.windowSeq, { modelId, vectors });
}
