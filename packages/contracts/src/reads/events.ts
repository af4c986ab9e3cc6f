import type { AccountStatus } from "../accounts.ts";
import type { Settings } from "../settings.ts";
import type { Turn } from "../turn.ts";
import type { Count, Name, Time } from "../values.ts";
import type { Counts, HostStatus, QuotaStatus, Status, TenantStatus } from "./status.ts";

/** The most turns that a snapshot holds, or the lines of an `order` event together. */
export const MAX_LISTED_TURNS = 20_000;

/** The line of each kind, and the waiting turns of each thread that has several, in the order of that thread. */
export const ORDER_LISTS = ["tool", "request", "turn", "threads"] as const;
export type OrderList = (typeof ORDER_LISTS)[number];
/** A turn's id, or a stretch of the same list as the reader was last told it. A snapshot empties the lists. */
export type OrderPart = Name | readonly [from: Count, count: Count];

/** A reader gets a snapshot, then changes. One that falls behind gets a new snapshot. */
export type GateEvent =
  | {
      type: "snapshot";
      status: Status;
      settings: Settings;
      /** Live turns: the started ones, then the waiting ones in order. */
      turns: readonly Turn[];
      /** Whether live turns were left out for the snapshot's bound. */
      truncated: boolean;
    }
  | { type: "turn"; turn: Turn }
  | ({ type: "counts" } & Counts)
  | { type: "host"; host: HostStatus }
  | { type: "quotas"; quotas: readonly QuotaStatus[] }
  | { type: "tenants"; tenants: readonly TenantStatus[] }
  | { type: "accounts"; accounts: readonly AccountStatus[] }
  | ({ type: "order" } & Record<OrderList, readonly OrderPart[]>)
  | { type: "clock"; now: Time }
  | { type: "settings"; settings: Settings };
