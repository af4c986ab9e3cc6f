import type { WaitReason } from "@turngate/contracts";
import type { Host } from "../host.ts";
import type { LiveTurn } from "../live-turn.ts";
import type { Quota } from "../quota.ts";
import type { State } from "../state.ts";

/** Why a limit has no room for a turn. */
export interface Shortage {
  reason: WaitReason;
  message: () => string;
  /** When time alone may change the answer; `Infinity` if only an event can. */
  retryAtMs: number;
  /** A guess at the wait of a turn with so many ahead of it; `undefined` with nothing to go by. */
  waitMs?: (ahead: number) => number | undefined;
  /** The turns that have what is lacking. */
  blockedBy?: Iterable<LiveTurn>;
  /** A younger turn may still find room. Without this, none can. */
  passable?: boolean;
}

/** A limit reads the state and changes nothing. */
export type QuotaLimit = (state: State, quota: Quota, turn: LiveTurn) => Shortage | undefined;
export type HostLimit = (state: State, host: Host, turn: LiveTurn) => Shortage | undefined;
