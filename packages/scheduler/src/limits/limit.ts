import type { WaitReason } from "@turngate/contracts";
import type { Host, LiveTurn, Quota } from "../state/model.ts";
import type { ResourceName } from "../state/series.ts";
import type { State } from "../state/state.ts";

/** Why a limit has no room for a turn. */
export interface Shortage {
  reason: WaitReason;
  message: () => string;
  /** When time alone may change the answer; `Infinity` if only an event can. */
  retryAtMs: number;
  /** A guess at the wait of a turn with so many ahead of it; `undefined` with nothing to go by. */
  waitMs?: (ahead: number) => number | undefined;
  /** The quota that is short. Unset for a host. It is filled in by whoever asked the limit. */
  quota?: Quota;
  /** The turns that have what is lacking. */
  blockedBy?: Iterable<LiveTurn>;
  /** For a host that is short of memory or CPU: whatever takes most of that is in the way. */
  lacking?: { host: Host; name: ResourceName };
  /** The one setting that would change the answer. */
  setting?: string;
  /** Set by a limit that goes by the turn's size: whether a smaller turn may still find room. */
  passable?: boolean;
  /** No turn's end will change it, so nothing is reserved for the turn meanwhile. */
  isLasting?: boolean;
  /** What reports call the limit, if it is no scope's. */
  name?: string;
  /** For a shortage that is no scope's: lanes with the same key are refused alike, and are looked at in every pump. */
  waitlistKey?: string;
}

/** The room that is kept for turns ahead of the one that asks. */
export interface Kept {
  /** The turns that have a reservation here. A limit leaves each its share. */
  reservers: readonly LiveTurn[];
  slots: number;
}

/**
 * A limit says whether its quota or host has room for a turn, beyond what is kept. It owes this:
 *
 * - It changes nothing, and compares no turns: all that it may know of the order is in `kept`.
 * - Of the turn it reads only what the lane's key holds, since it answers for the whole lane.
 * - What it refuses one lane it refuses every later one on the same waitlist, unless it says `passable`.
 * - A quota's waitlist is woken when there may be room: by `retryAtMs`, `saveQuota` or a freed slot. A host's always is.
 */
export type Limit<Scope> = (state: State, scope: Scope, turn: LiveTurn, kept: Kept) => Shortage | undefined;
