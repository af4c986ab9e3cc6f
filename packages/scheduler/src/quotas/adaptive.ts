import type { LiveTurn, Quota } from "../state/model.ts";
import type { State } from "../state/state.ts";
import { saveQuota } from "./registry.ts";

/**
 * A success raises an adaptive limit by one, if the limit is what holds turns back. Once the provider has pushed
 * back, that takes as many successes as the limit, so that the next probe of its ceiling comes slowly.
 */
export function raiseLimit(state: State, quota: Quota): void {
  const { bounds, maxConcurrent: limit } = quota;
  if (bounds === undefined || limit === undefined || limit >= bounds.max) return;
  if (quota.holders.size + quota.waiting < limit) return;
  const { successes = 0, halvedAtMs } = quota.record.adaptive ?? {};
  const rises = halvedAtMs === undefined || successes + 1 >= limit;
  const atMs = state.time.nowMs;
  quota.record.adaptive = { limit: rises ? limit + 1 : limit, successes: rises ? 0 : successes + 1, halvedAtMs, atMs };
  saveQuota(state, quota);
}

/** Calls that were already in flight at the last halving tell nothing new. */
export function halveLimit(state: State, quota: Quota, refused: LiveTurn): void {
  const { bounds, maxConcurrent: limit } = quota;
  if (bounds === undefined || limit === undefined) return;
  if ((refused.progress.startedAtMs ?? 0) <= (quota.record.adaptive?.halvedAtMs ?? -Infinity)) return;
  const atMs = state.time.nowMs;
  quota.record.adaptive = { limit: Math.max(bounds.min, Math.floor(limit / 2)), successes: 0, halvedAtMs: atMs, atMs };
  saveQuota(state, quota);
}
