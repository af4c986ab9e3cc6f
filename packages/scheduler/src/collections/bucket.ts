/** Stored as what was spent rather than what is left, so that it keeps its meaning when the limit changes. */
export interface Bucket {
  spent: number;
  atMs: number;
  perMinute: number;
  capacity: number;
}

export interface Rate {
  perMinute: number;
  capacity: number;
}

/** Forgives the rounding of a refill that is exactly due. */
const SLACK = 1e-6;

/** One wrong report of usage must not close a provider for years. */
const MAX_DEBT_MINUTES = 10;

export function withinDebt(bucket: Bucket): Bucket {
  return { ...bucket, spent: Math.min(bucket.spent, bucket.capacity + MAX_DEBT_MINUTES * bucket.perMinute) };
}

function spentAt(bucket: Bucket | undefined, nowMs: number): number {
  if (bucket === undefined) return 0;
  return Math.max(0, bucket.spent - ((nowMs - bucket.atMs) * bucket.perMinute) / 60_000);
}

/** Negative while in debt. */
export function availableIn(bucket: Bucket | undefined, rate: Rate, nowMs: number): number {
  return rate.capacity - spentAt(bucket, nowMs) + SLACK;
}

/** A negative amount is a refund. */
export function spend(bucket: Bucket | undefined, rate: Rate, amount: number, nowMs: number): Bucket {
  return withinDebt({ spent: Math.max(0, spentAt(bucket, nowMs) + amount), atMs: nowMs, ...rate });
}

export function reachesLevelAtMs(bucket: Bucket, level: number): number {
  return Math.ceil(bucket.atMs + ((level - SLACK / 2 - bucket.capacity + bucket.spent) * 60_000) / bucket.perMinute);
}

/** A smaller bucket is emptied by what was spent, but is not put in debt for what was allowed at the time. */
export function withRate(bucket: Bucket, rate: Rate, nowMs: number): Bucket {
  const spent = spentAt(bucket, nowMs);
  const debt = Math.max(0, spent - bucket.capacity);
  return withinDebt({ spent: Math.min(spent, rate.capacity + debt), atMs: nowMs, ...rate });
}

/** The same bucket, with any debt forgiven. What is left of the allowance stays spent. */
export function withoutDebt(bucket: Bucket, nowMs: number): Bucket {
  return { ...bucket, spent: Math.min(bucket.capacity, spentAt(bucket, nowMs)), atMs: nowMs };
}
