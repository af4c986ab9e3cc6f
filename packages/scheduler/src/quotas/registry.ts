import { type Bucket, type Rate, reachesLevelAtMs, withRate } from "../collections/bucket.ts";
import { Quota } from "../state/model.ts";
import { accountEndsAtMs } from "../state/quota-record.ts";
import { ENTRY, type State } from "../state/state.ts";
import { cooldownEndsAtMs } from "./cooldown.ts";

/** After this long idle, an adaptive limit starts low again, and learned rates are forgotten. */
const LEARNED_KEPT_MS = 3_600_000;

export function quotaFor(state: State, key: string): Quota {
  let quota = state.quotas.get(key);
  if (quota === undefined) {
    quota = new Quota(key, {}, state.settings);
    state.quotas.set(key, quota);
  }
  return quota;
}

/** Call after changing a quota's record. */
export function saveQuota(state: State, quota: Quota): void {
  state.journal.entry(ENTRY.quota + quota.key, quota.record);
  state.lanes.wake(quota.waitlist);
  forgetWhenAtRest(state, quota);
}

/** A quota that nobody uses is dropped once its buckets are full, and its cooldown and its budget's periods are over. That bounds their number. */
export function forgetWhenAtRest(state: State, quota: Quota): void {
  if (quota.users > 0) return;
  const { requests, tokens, cooldown, adaptive, learned, accounts = [], spend } = quota.record;
  const atRestMs = Math.max(
    fullAtMs(requests),
    fullAtMs(tokens),
    cooldown ? cooldownEndsAtMs(cooldown) : 0,
    adaptive ? adaptive.atMs + LEARNED_KEPT_MS : 0,
    learned ? learned.atMs + LEARNED_KEPT_MS : 0,
    ...accounts.map(accountEndsAtMs),
    spend ? state.time.nowMs + Math.max(spend.week.untilWallMs, spend.month.untilWallMs) - state.time.wallMs : 0,
  );
  if (atRestMs > state.time.nowMs) {
    state.idleQuotas.set(quota, atRestMs);
    return;
  }
  state.idleQuotas.set(quota, undefined);
  state.quotas.delete(quota.key);
  if (Object.keys(quota.record).length > 0) state.journal.entry(ENTRY.quota + quota.key, null);
}

export function reconfigureQuota(state: State, quota: Quota): void {
  quota.configure(state.settings);
  state.lanes.wake(quota.waitlist);
  const rates = [["requests", quota.requestRate] as const, ["tokens", quota.tokenRate] as const];
  for (const [name, rate] of rates) {
    const bucket = quota.record[name];
    if (bucket === undefined || rate === undefined || hasRate(bucket, rate)) continue;
    quota.record[name] = withRate(bucket, rate, state.time.nowMs);
    saveQuota(state, quota);
  }
}

function hasRate(bucket: Bucket, rate: Rate): boolean {
  return bucket.perMinute === rate.perMinute && bucket.capacity === rate.capacity;
}

function fullAtMs(bucket: Bucket | undefined): number {
  return bucket === undefined ? 0 : reachesLevelAtMs(bucket, bucket.capacity);
}
