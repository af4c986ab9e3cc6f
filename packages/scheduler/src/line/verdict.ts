import { CPU, MEMORY } from "../hosts/resources.ts";
import { budget } from "../limits/budget.ts";
import { capacity, generalCapacity, toolCapacity } from "../limits/capacity.ts";
import { concurrency } from "../limits/concurrency.ts";
import { cooldown } from "../limits/cooldown.ts";
import type { Limit, Shortage } from "../limits/limit.ts";
import { pacing, toolPacing } from "../limits/pacing.ts";
import { pauseOf } from "../limits/pause.ts";
import { promptRoom } from "../limits/prompts.ts";
import { requestRate, tokenRate } from "../limits/rates.ts";
import { room } from "../limits/room.ts";
import { memoryShortage } from "../limits/shortage.ts";
import { silence } from "../limits/silence.ts";
import { windowShortage } from "../limits/windows.ts";
import { Host, type Lane, type LiveTurn, type Quota, type Scope } from "../state/model.ts";
import { type Placement, placementsOf } from "../state/placement.ts";
import type { State } from "../state/state.ts";
import { keptOnHost, keptOnQuota } from "./kept.ts";

// In the order in which their reasons are reported.
const QUOTA_LIMITS: readonly Limit<Quota>[] = [budget, cooldown, concurrency, requestRate, tokenRate];
const HOST_LIMITS: readonly Limit<Host>[] = [
  silence,
  capacity,
  generalCapacity,
  memoryShortage,
  pacing,
  room(MEMORY),
  room(CPU),
];
const PROMPT_LIMITS: readonly Limit<Host>[] = [silence, capacity, promptRoom];
const TOOL_LIMITS: readonly Limit<Host>[] = [
  silence,
  toolCapacity,
  memoryShortage,
  toolPacing,
  room(MEMORY),
  room(CPU),
];

export interface Refusal {
  shortage: Shortage;
  /** The quota that refused, or every host that did. None for a pause or a window. */
  scopes: Scope[];
}

/** Whether the turn lacks only more of a limit than is free, so that a smaller one might fit. */
export const isTooLarge = ({ shortage }: Refusal): boolean => shortage.passable !== undefined && !shortage.isLasting;

/** The first reason, other than the host, why a turn in line cannot start. */
function quotaRefusal(state: State, turn: LiveTurn, quotas: readonly Quota[] = turn.quotas): Refusal | undefined {
  if (turn.progress.startNow && !turn.resuming) return undefined;
  const hold = pauseOf(state, turn) ?? windowShortage(state, turn);
  if (hold !== undefined) return { shortage: hold, scopes: [] };
  // A resuming turn was charged when it started, and needs only its slots back.
  for (const limit of turn.resuming ? [concurrency] : QUOTA_LIMITS) {
    for (const quota of quotas) {
      const shortage = limit(state, quota, turn, keptOnQuota(quota, turn));
      if (shortage !== undefined) return { shortage: Object.assign(shortage, { quota }), scopes: [quota] };
    }
  }
  return undefined;
}

function hostShortage(state: State, host: Host, turn: LiveTurn): Shortage | undefined {
  if (turn.kind === "request") return undefined;
  const kept = keptOnHost(host, turn);
  const limits = turn.kind === "tool" ? TOOL_LIMITS : turn.isPrompt ? PROMPT_LIMITS : HOST_LIMITS;
  for (const limit of turn.progress.startNow || turn.isNestedTool ? [silence] : limits) {
    const shortage = limit(state, host, turn, kept);
    if (shortage !== undefined) return shortage;
  }
  return undefined;
}

/** The places that have room for a turn in line, or why none has. */
export function hostVerdict(state: State, turn: LiveTurn): Placement[] | Refusal {
  if (turn.resuming) return [];
  const placements = placementsOf(state, turn);
  const hosts = [...new Set(placements.map(({ host }) => host))];
  const shortages = hosts.map((host) => hostShortage(state, host, turn));
  if (!shortages.every((shortage) => shortage !== undefined)) {
    return placements.filter(({ host }) => shortages[hosts.indexOf(host)] === undefined);
  }
  const shortage = shortages.reduce((first, next) => ({
    ...first,
    retryAtMs: Math.min(first.retryAtMs, next.retryAtMs),
    passable: first.passable || next.passable,
  }));
  return { shortage, scopes: hosts };
}

/** The places that have room for a lane's head, or the limit at which the lane is to wait. */
export function judge(state: State, { head, waitsAt: [waitedAt] }: Lane): Placement[] | Refusal {
  // A lane waits where it did for as long as it is refused there, or whole waitlists would swing to and fro.
  // An overdue turn waits for the host first, as it reserves.
  if (waitedAt instanceof Host || head.overdue) {
    const verdict = hostVerdict(state, head);
    return Array.isArray(verdict) ? (quotaRefusal(state, head) ?? verdict) : verdict;
  }
  return (waitedAt && quotaRefusal(state, head, [waitedAt])) ?? quotaRefusal(state, head) ?? hostVerdict(state, head);
}

/** As `judge`, but it names this limit only if the turn lacks no other. */
export function judgeLast(state: State, turn: LiveTurn, scope: Scope): Placement[] | Refusal {
  const others = turn.quotas.filter((quota) => quota !== scope);
  const verdict = quotaRefusal(state, turn, others) ?? hostVerdict(state, turn);
  return scope instanceof Host || !Array.isArray(verdict) ? verdict : (quotaRefusal(state, turn, [scope]) ?? verdict);
}

/** Why a turn in line cannot start now, if it cannot. */
export function shortageOf(state: State, turn: LiveTurn): Shortage | undefined {
  const verdict = quotaRefusal(state, turn) ?? hostVerdict(state, turn);
  return Array.isArray(verdict) ? undefined : verdict.shortage;
}
