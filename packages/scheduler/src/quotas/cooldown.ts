import type { LiveTurn, Quota } from "../state/model.ts";
import type { Cooldown } from "../state/quota-record.ts";

export const DOUBLING_MS = 1000;
/** After this many doublings the ramp is over. */
const DOUBLINGS = 10;
/** A cooldown that nothing has followed for this long needs no probe. */
const PROBE_WITHIN_MS = 600_000;

/** When the cooldown and the ramp after it stop mattering, unless successes end them sooner. */
export function cooldownEndsAtMs({ untilMs, probedAtMs, successes }: Cooldown): number {
  return probedAtMs === undefined ? untilMs + PROBE_WITHIN_MS : probedAtMs + (DOUBLINGS - successes) * DOUBLING_MS;
}

export function awaitsProbe(cooldown: Cooldown, nowMs: number): boolean {
  return cooldown.probedAtMs === undefined && nowMs >= cooldown.untilMs && nowMs < cooldownEndsAtMs(cooldown);
}

export function startedAfter(cooldown: Cooldown, turn: LiveTurn): boolean {
  return cooldown.probedAtMs !== undefined && (turn.progress.startedAtMs ?? 0) >= cooldown.probedAtMs;
}

export function isCoolingDown(quota: Quota, nowMs: number): boolean {
  return nowMs < (quota.record.cooldown?.untilMs ?? 0);
}
