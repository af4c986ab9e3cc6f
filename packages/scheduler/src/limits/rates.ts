import { waitMessages } from "@turngate/contracts";
import { type Bucket, levelOf, type Rate, reachesLevelAtMs } from "../bucket.ts";
import { byPriority } from "../live-turn.ts";
import type { Quota } from "../quota.ts";
import type { State } from "../state.ts";
import { orSpellEnd, quotaClaim, type Spell } from "./claims.ts";
import type { QuotaLimit, Shortage } from "./limit.ts";

function shortOf(
  state: State,
  quota: Quota,
  unit: "requests" | "tokens",
  rate: Rate,
  needed: number,
  claim?: Spell,
): Shortage {
  const bucket: Bucket | undefined = quota.record[unit];
  const refilledAtMs = bucket === undefined || needed > rate.capacity ? Infinity : reachesLevelAtMs(bucket, needed);
  return {
    reason: "rate_limit",
    message: () => waitMessages.rate(quota.label, unit, rate.perMinute),
    retryAtMs: orSpellEnd(refilledAtMs, claim),
    waitMs: (ahead) => refilledAtMs - state.time.nowMs + (ahead * needed * 60_000) / rate.perMinute,
  };
}

export const requestRate: QuotaLimit = (state, quota, turn) => {
  const rate = quota.requestRate;
  if (rate === undefined) return undefined;
  const claim = quotaClaim(state, quota, turn);
  const needed = claim?.isKept ? 2 : 1;
  const level = levelOf(quota.record.requests, rate, state.time.nowMs);
  return level >= needed ? undefined : shortOf(state, quota, "requests", rate, needed, claim);
};

/** A turn also waits while an older one is short of tokens, or small turns would starve a large one. */
export const tokenRate: QuotaLimit = (state, quota, turn) => {
  const rate = quota.tokenRate;
  if (rate === undefined) return undefined;
  // An estimate that outgrew the bucket starts on a full one; no estimate still waits for a debt to clear.
  const needOf = (tokens: number): number => Math.min(rate.capacity, Math.max(1, tokens));
  const level = levelOf(quota.record.tokens, rate, state.time.nowMs);
  const claim = quotaClaim(state, quota, turn);
  const claimant = claim?.isKept ? claim.claimant : undefined;
  const kept = claimant === undefined ? 0 : needOf(claimant.estimatedTokens);
  // What is kept for the claimant is out of every other turn's reach, older ones included.
  const older = level - kept < rate.capacity ? quota.estimates?.firstHeavierThan(level - kept, claimant) : undefined;
  if (older !== undefined && byPriority(older, turn) < 0) {
    return {
      ...shortOf(state, quota, "tokens", rate, needOf(older.estimatedTokens) + kept, claim),
      blockedBy: [older],
    };
  }
  const needed = needOf(turn.estimatedTokens) + kept;
  return level >= needed ? undefined : shortOf(state, quota, "tokens", rate, needed, claim);
};
