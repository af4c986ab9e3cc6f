import type { ReportedRate, ReportedRates } from "@turngate/contracts";
import { type Bucket, reachesLevelAtMs, withinDebt } from "../collections/bucket.ts";
import type { LiveTurn, Quota } from "../state/model.ts";
import type { StartOrder } from "../state/quota-record.ts";
import type { State } from "../state/state.ts";
import { saveQuota } from "./registry.ts";

// The rates of one account's use of a model are learned from the provider's replies. A start is charged to them as to
// any rate, and each reply then sets the buckets to the provider's own count.

/** A call that would wait longer than this for a learned rate is better sent, and refused by the provider. */
const LONGEST_WAIT_MS = 600_000;
/** Rates are forgotten when calls succeed and no reply has shown any for this long, as after a change of upstream. */
const UNCONFIRMED_MS = 600_000;

const orderOf = ({ progress, seq }: LiveTurn): StartOrder => ({ startedAtMs: progress.startedAtMs ?? 0, seq });
const isLater = (a: StartOrder, b: StartOrder): boolean => (a.startedAtMs - b.startedAtMs || a.seq - b.seq) > 0;

const refillsInTime = (rate: ReportedRate, amount: number): boolean =>
  amount * 60_000 <= rate.perMinute * LONGEST_WAIT_MS;

/**
 * The provider's count may date from any moment of the call, and lack the calls that were sent after it. So those are
 * added, less what has refilled meanwhile.
 */
function bucketOf(rate: ReportedRate, laterCost: number, sinceMs: number, nowMs: number): Bucket {
  const { capacity, remaining, perMinute } = rate;
  const uncounted = Math.max(0, laterCost - ((nowMs - sinceMs) * perMinute) / 60_000);
  return withinDebt({ spent: Math.max(0, capacity - remaining) + uncounted, atMs: nowMs, perMinute, capacity });
}

/**
 * Takes the rates from the reply to `call`, unless a later call has been answered already.
 * Gives how long calls must wait for room for their output, which is not charged in advance and so has no stored bucket.
 */
export function learnRates(state: State, quota: Quota, call: LiveTurn, rates: ReportedRates): number {
  const { nowMs } = state.time;
  const { record } = quota;
  const from = orderOf(call);
  if (record.learned !== undefined && isLater(record.learned.from, from)) return 0;

  const later = [...quota.holders].filter((each) => isLater(orderOf(each), from));
  const laterTokens = later.reduce((sum, each) => sum + each.estimatedTokens, 0);
  const learn = (rate: ReportedRate | undefined, mostNeeded: number, laterCost: number): Bucket | undefined =>
    rate && refillsInTime(rate, mostNeeded) ? bucketOf(rate, laterCost, from.startedAtMs, nowMs) : undefined;
  record.requests = learn(rates.requests, 1, later.length);
  record.tokens = learn(rates.tokens, rates.tokens?.capacity ?? 0, laterTokens);
  record.learned = { ...record.learned, atMs: nowMs, from };
  quota.configure(state.settings);
  saveQuota(state, quota);

  const needed = Math.min(record.learned.outputPerCall ?? 1, rates.outputTokens?.capacity ?? 0);
  const output = learn(rates.outputTokens, needed, later.length * needed);
  return output === undefined ? 0 : Math.min(LONGEST_WAIT_MS, Math.max(0, reachesLevelAtMs(output, needed) - nowMs));
}

/** The next call is expected to write as much as the last. */
export function noteOutput(state: State, quota: Quota, outputTokens: number): void {
  const { learned } = quota.record;
  if (learned === undefined || outputTokens === 0 || outputTokens === learned.outputPerCall) return;
  learned.outputPerCall = outputTokens;
  saveQuota(state, quota);
}

export function forgetRates(state: State, quota: Quota): void {
  if (quota.record.learned === undefined) return;
  Object.assign(quota.record, { learned: undefined, requests: undefined, tokens: undefined });
  quota.configure(state.settings);
  saveQuota(state, quota);
}

export function forgetUnconfirmedRates(state: State, quota: Quota, served: LiveTurn): void {
  const { atMs = Infinity } = quota.record.learned ?? {};
  if (orderOf(served).startedAtMs > atMs + UNCONFIRMED_MS) forgetRates(state, quota);
}
