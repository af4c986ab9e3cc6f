import { waitMessages } from "@turngate/contracts";
import { availableIn, type Rate, reachesLevelAtMs } from "../collections/bucket.ts";
import type { LiveTurn, Quota } from "../state/model.ts";
import type { State } from "../state/state.ts";
import type { Limit, Shortage } from "./limit.ts";

function shortOf(state: State, quota: Quota, unit: "requests" | "tokens", rate: Rate, needed: number): Shortage {
  const bucket = quota.record[unit];
  const retryAtMs = bucket === undefined || needed > rate.capacity ? Infinity : reachesLevelAtMs(bucket, needed);
  return {
    reason: quota.isTenants ? "tenant_limit" : "rate_limit",
    message: () => waitMessages.rate(quota.label, unit, rate.perMinute),
    // An account's rates were learned from its provider, and no setting raises them.
    setting: quota.account === undefined ? `${unit}PerMinute` : undefined,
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

export const tokenRate: Limit<Quota> = (state, quota, turn, { reservers }) => {
  const rate = quota.tokenRate;
  if (rate === undefined) return undefined;
  // An estimate that outgrew the bucket starts on a full one; no estimate still waits for a debt to clear.
  const needOf = ({ estimatedTokens }: LiveTurn): number => Math.min(rate.capacity, Math.max(1, estimatedTokens));
  const needed = reservers.reduce((sum, each) => sum + needOf(each), needOf(turn));
  if (availableIn(quota.record.tokens, rate, state.time.nowMs) >= needed) return undefined;
  return { ...shortOf(state, quota, "tokens", rate, needed), blockedBy: reservers, passable: true };
};
