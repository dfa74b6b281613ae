import type { Lineage } from "../../protocol/cursor.ts";
import { newEpoch, type StoreOptions } from "../../window/store.ts";
import { NO_JOURNAL } from "./journal.ts";
import type { ParsedMessages } from "./parsed-messages.ts";
import { TenantState } from "./tenant-state.ts";

export interface Origin extends Lineage {
  readonly epoch: string;
  /** When the history began. */
  readonly startedAt: number;
}

/** Where a tenant's state is kept: in this process alone, or also in a data folder. */
export interface Tenant {
  readonly origin: Origin;
  /** It may be replaced between two operations, so never hold on to it. */
  readonly state: TenantState;
  /** Makes a change, in the order of the calls. Nothing can read it before it is as lasting as the tenant. */
  write<Result>(change: (state: TenantState) => Result): Promise<Result>;
}

export function newOrigin({ clock = Date.now }: StoreOptions): Origin {
  return { epoch: newEpoch(), startedAt: clock() };
}

export function forgetfulTenant(options: StoreOptions, parsed: ParsedMessages): Tenant {
  const state = new TenantState(options, NO_JOURNAL, parsed);
  return { origin: newOrigin(options), state, write: async (change) => change(state) };
}
