import { CPU, MEMORY } from "../hosts/resources.ts";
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
import type { Host, LiveTurn, Quota, Scope } from "../state/model.ts";
import { type Placement, placementsOf } from "../state/placement.ts";
import type { State } from "../state/state.ts";
import { keptOnHost, keptOnQuota } from "./kept.ts";

// In the order in which their reasons are reported.
const QUOTA_LIMITS: readonly Limit<Quota>[] = [cooldown, concurrency, requestRate, tokenRate];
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
  /** The hosts on which a smaller turn might have fitted. */
  tooLargeFor?: Host[];
}

/** The first reason, other than the host, why a turn in line cannot start. */
export function quotaRefusal(
  state: State,
  turn: LiveTurn,
  quotas: readonly Quota[] = turn.quotas,
): Refusal | undefined {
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
  // A tool that gets its quotas in time has its room kept instead of a later one's, and may need less.
  let keptUntilMs = Infinity;
  const kept = keptOnHost(state, host, turn, (tool) => {
    const refusal = quotaRefusal(state, tool);
    keptUntilMs = Math.min(keptUntilMs, refusal?.shortage.retryAtMs ?? Infinity);
    return refusal === undefined;
  });
  const limits = turn.kind === "tool" ? TOOL_LIMITS : turn.isPrompt ? PROMPT_LIMITS : HOST_LIMITS;
  for (const limit of turn.progress.startNow || turn.isNestedTool ? [silence] : limits) {
    const shortage = limit(state, host, turn, kept);
    if (shortage === undefined) continue;
    if (kept.tool && shortage.passable !== undefined) shortage.retryAtMs = Math.min(shortage.retryAtMs, keptUntilMs);
    return shortage;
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
  return {
    shortage,
    scopes: hosts,
    tooLargeFor: hosts.filter((_, at) => shortages[at]?.passable !== undefined && !shortages[at].isLasting),
  };
}

/** Why a turn in line cannot start now, if it cannot. */
export function shortageOf(state: State, turn: LiveTurn): Shortage | undefined {
  const verdict = quotaRefusal(state, turn) ?? hostVerdict(state, turn);
  return Array.isArray(verdict) ? undefined : verdict.shortage;
}
