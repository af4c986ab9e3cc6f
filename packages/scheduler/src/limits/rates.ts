import { waitMessages } from "@turngate/contracts";
import { availableIn, type Rate, reachesLevelAtMs } from "../collections/bucket.ts";
import type { Quota } from "../state/model.ts";
import type { State } from "../state/state.ts";
import type { Limit, Shortage } from "./limit.ts";

function shortOf(state: State, quota: Quota, unit: "requests" | "tokens", rate: Rate, needed: number): Shortage {
  const bucket = quota.record[unit];
  const retryAtMs = bucket === undefined || needed > rate.capacity ? Infinity : reachesLevelAtMs(bucket, needed);
  return {
    reason: quota.isTenants ? "tenant_limit" : "rate_limit",
    message: () => waitMessages.rate(quota.label, unit, rate.perMinute),
    setting: `${unit}PerMinute`,
    retryAtMs,
    waitMs: (ahead) => retryAtMs - state.time.nowMs + (ahead * needed * 60_000) / rate.perMinute,
  };
}

export const requestRate: Limit<Quota> = (state, quota, _turn, kept) => {
  const rate = quota.requestRate;
  const needed = 1 + kept.slots;
  if (rate === undefined || availableIn(quota.record.requests, rate, state.time.nowMs) >= needed) return undefined;
  return shortOf(state, quota, "requests", rate, needed);
};

/** A turn also waits while one ahead of it is short of tokens, or small turns would starve a large one. */
export const tokenRate: Limit<Quota> = (state, quota, turn, { reserver, heavierThan }) => {
  const rate = quota.tokenRate;
  if (rate === undefined) return undefined;
  // An estimate that outgrew the bucket starts on a full one; no estimate still waits for a debt to clear.
  const needOf = (tokens: number): number => Math.min(rate.capacity, Math.max(1, tokens));
  const kept = reserver === undefined ? 0 : needOf(reserver.estimatedTokens);
  const left = availableIn(quota.record.tokens, rate, state.time.nowMs) - kept;
  const ahead = left < rate.capacity ? heavierThan?.(left) : undefined;
  const needed = needOf((ahead ?? turn).estimatedTokens);
  if (left >= needed) return undefined;
  return { ...shortOf(state, quota, "tokens", rate, needed + kept), blockedBy: ahead && [ahead] };
};
