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

export interface Tenant {
  readonly origin: Origin;
  /** It may be replaced between two operations, so never hold on to it. */
  readonly state: TenantState;
  /** Makes a change, in the order of the calls. Nothing can read it before it is as lasting as the tenant. */
  write<Result>(change: (state: TenantState) => Result): Promise<Result>;
  /** Makes a change at once that a full disk must not refuse. It is made again after each undo, until it is written. */
  insist(change: (state: TenantState) => void): void;
}

/** Where tenants are kept: in this process alone, or also in a data folder. */
export interface Keeper {
  /** Those that it has from before. */
  readonly tenantNames: readonly string[];
  tenant(name: string): Tenant;
  flush(): void;
  close(): void;
}

export function newOrigin({ clock = Date.now }: StoreOptions): Origin {
  return { epoch: newEpoch(), startedAt: clock() };
}

export function forgetful(options: StoreOptions, parsed: ParsedMessages): Keeper {
  const tenant = (): Tenant => {
    const state = new TenantState(options, NO_JOURNAL, parsed);
    return {
      origin: newOrigin(options),
      state,
      write: async (change) => change(state),
      insist: (change) => change(state),
    };
  };
  return { tenantNames: [], tenant, flush() {}, close() {} };
}
