import type { Host } from "./host.ts";
import { capacity } from "./limits/capacity.ts";
import { concurrency } from "./limits/concurrency.ts";
import { cooldown } from "./limits/cooldown.ts";
import type { HostLimit, QuotaLimit, Shortage } from "./limits/limit.ts";
import { memory } from "./limits/memory.ts";
import { pacing } from "./limits/pacing.ts";
import { isPaused, PAUSED } from "./limits/pause.ts";
import { requestRate, tokenRate } from "./limits/rates.ts";
import { silence } from "./limits/silence.ts";
import type { Waitlist } from "./line.ts";
import type { LiveTurn } from "./live-turn.ts";
import { type Placement, placementsOf } from "./placement.ts";
import type { Quota } from "./quota.ts";
import type { State } from "./state.ts";

// In the order in which their reasons are reported.
const QUOTA_LIMITS: readonly QuotaLimit[] = [cooldown, concurrency, requestRate, tokenRate];
const HOST_LIMITS: readonly HostLimit[] = [silence, capacity, pacing, memory];
/** A resuming turn was charged when it started, and needs only its slots back. */
const RESUME_LIMITS: readonly QuotaLimit[] = [concurrency];

export interface Refusal {
  shortage: Shortage;
  /** The quota or host that refused; empty for a pause. */
  name: string;
  /** `null` for a host limit. */
  waitlist: Waitlist | null;
  /** The hosts on which only memory was lacking. */
  shortOfMemory?: Host[];
}

/** The first reason, other than the host, why a turn in line cannot start. */
export function quotaRefusal(
  state: State,
  turn: LiveTurn,
  quotas: readonly Quota[] = turn.quotas,
): Refusal | undefined {
  if (turn.progress.startNow && !turn.resuming) return undefined;
  if (isPaused(state, turn)) return { shortage: PAUSED, name: "", waitlist: state.pauseWaitlist };
  if (quotas.length === 0) return undefined;
  for (const limit of turn.resuming ? RESUME_LIMITS : QUOTA_LIMITS) {
    for (const quota of quotas) {
      const shortage = limit(state, quota, turn);
      if (shortage !== undefined) return { shortage, name: quota.label, waitlist: quota.waitlist };
    }
  }
  return undefined;
}

function hostShortage(state: State, host: Host, turn: LiveTurn): Shortage | undefined {
  if (turn.isRequest) return undefined;
  if (turn.progress.startNow) return silence(state, host, turn);
  for (const limit of HOST_LIMITS) {
    const shortage = limit(state, host, turn);
    if (shortage !== undefined) return shortage;
  }
  return undefined;
}

/** The places that have room for a turn in line, or why none has. */
export function hostVerdict(state: State, turn: LiveTurn): Placement[] | Refusal {
  if (turn.resuming) return [];
  const open: Placement[] = [];
  let refusal: Refusal | undefined;
  for (const placement of placementsOf(state, turn)) {
    const shortage = hostShortage(state, placement.host, turn);
    if (shortage === undefined) {
      open.push(placement);
      continue;
    }
    if (refusal === undefined) refusal = { shortage, name: placement.host.name, waitlist: null };
    else refusal.shortage = either(refusal.shortage, shortage);
    if (shortage.reason === "host_memory") refusal.shortOfMemory = [...(refusal.shortOfMemory ?? []), placement.host];
  }
  return open.length > 0 || refusal === undefined ? open : refusal;
}

function either(first: Shortage, second: Shortage): Shortage {
  const retryAtMs = Math.min(first.retryAtMs, second.retryAtMs);
  return { ...first, retryAtMs, passable: first.passable || second.passable };
}

/** Why a turn in line cannot start now, if it cannot. */
export function shortageOf(state: State, turn: LiveTurn): Shortage | undefined {
  const verdict = quotaRefusal(state, turn) ?? hostVerdict(state, turn);
  return Array.isArray(verdict) ? undefined : verdict.shortage;
}
