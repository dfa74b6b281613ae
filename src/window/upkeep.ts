// What is done to a tenant's state without anyone asking.
import { isDeepStrictEqual } from "node:util";
import { LIMITS } from "../protocol/limits.ts";
import { keepChannelIfUsed, trim } from "./retention.ts";
import { trimSessions } from "./sessions.ts";
import { ONLY, type TenantState } from "./state/state.ts";

/** A cursor from more starts ago than this is reset. */
const EPOCHS_KEPT = 256;

/** Sets the time of a round. Messages keep their order when a clock is a little behind, but no clock is stuck in the future. */
export function setTime(state: TenantState): void {
  const [now, last] = [state.rules.clock(), state.counter.at];
  state.now = last > now && last - now <= LIMITS.clockSkewMs ? last : now;
}

/** Every round begins with this, which makes expiry exact. */
export function expire(state: TenantState): void {
  trim(state);
  trimSessions(state);
}

/** Fits records that were just loaded to the store's epoch, to this release, and to bounds that may have been lowered. */
export function adopt(state: TenantState, isShared: boolean, loadedAt: number): void {
  const { epoch } = state.head;
  const last = state.lineages.get(ONLY);
  if (last?.epoch !== epoch) {
    // Only where nobody else writes is it known at which number the last epoch ended.
    const earlier = last && !isShared ? last.earlierEpochs.concat([[last.epoch, state.counter.seq]]) : [];
    const startedAt = Math.min(last?.startedAt ?? Infinity, loadedAt);
    state.lineages.set(ONLY, { epoch, startedAt, earlierEpochs: earlier.slice(-EPOCHS_KEPT), gapAt: last && loadedAt });
  }
  if (state.counter.place === undefined) {
    let place = 0;
    for (const { revision } of state.sessions.rows()) place = Math.max(place, revision);
    for (const turn of state.history.rows()) place = Math.max(place, turn.place);
    state.count({ place });
  }
  const filled = [...state.messages.index.byChannel.names()];
  const known = [...state.channels.rows()].map(({ id }) => id);
  for (const id of new Set([...known, ...filled, ...state.agents.index.byChannel.names()]))
    keepChannelIfUsed(state, id);
  trim(state, filled);
}

export function noteUsage(state: TenantState): void {
  if (!isDeepStrictEqual(state.usages.get(ONLY), state.usage)) state.usages.set(ONLY, state.usage);
}
