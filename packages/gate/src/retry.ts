import { backoffMs, hasCode, TurngateError } from "@turngate/contracts";
import { pause } from "./abort.ts";

const FIRST_RETRY_MS = 50;
const LONGEST_RETRY_MS = 1000;

/** How one caller bears an outage. */
export interface RetryPolicy {
  /** Asked before each further try, with the time since the first failure. */
  persists(outageMs: number): boolean;
  /** Which failures are worth another try. Default: `isOutage`. */
  isRetryable?(error: unknown): boolean;
  /** Gets `true` at each success, and `false` at each failure in a row after the first. */
  onConnection?(connected: boolean): void;
  /** Shortens the pauses, for a holder that must be back within its lease once the service is. */
  longestRetryMs?: number;
}

/** The pause between two tries. It may end early, or throw to end the retries. */
export type Sleep = (ms: number) => Promise<void>;

export const NO_RETRY: RetryPolicy = { persists: () => false };

export function retryFor(totalMs: number): RetryPolicy {
  return { persists: (outageMs) => outageMs < totalMs };
}

export { hasCode };

/** Whether a call may succeed if repeated. It may also have taken effect already. */
export function isOutage(error: unknown): boolean {
  return hasCode(error, "unreachable", "storage_failed", "shutting_down");
}

/** The one retry loop: calls `attempt` until it succeeds, and throws its last failure once `policy` gives up. */
export function retry<Result>(
  attempt: () => Promise<Result>,
  policy: RetryPolicy,
  sleep: Sleep = pause,
): Promise<Result> {
  // Nearly every first try succeeds, and so is spared the cost of an async function.
  return tryOnce(attempt, policy).catch((error) => retryAfter(error, attempt, policy, sleep));
}

function tryOnce<Result>(attempt: () => Promise<Result>, policy: RetryPolicy): Promise<Result> {
  try {
    if (policy.onConnection === undefined) return attempt();
    return attempt().then((result) => {
      policy.onConnection?.(true);
      return result;
    });
  } catch (error) {
    return Promise.reject(error);
  }
}

async function retryAfter<Result>(
  firstError: unknown,
  attempt: () => Promise<Result>,
  policy: RetryPolicy,
  sleep: Sleep,
): Promise<Result> {
  const failedAt = performance.now();
  for (let failures = 0, error = firstError; ; failures++) {
    if (!(policy.isRetryable ?? isOutage)(error) || !policy.persists(performance.now() - failedAt)) throw error;
    // One failure may be no more than an idle connection that the server had dropped.
    if (failures > 0) policy.onConnection?.(false);
    const longestMs = Math.min(policy.longestRetryMs ?? Infinity, LONGEST_RETRY_MS);
    await sleep(backoffMs({ firstMs: FIRST_RETRY_MS, longestMs }, failures, Math.random()));
    // The caller may have given up during the pause.
    if (!policy.persists(0)) throw error;
    try {
      return await tryOnce(attempt, policy);
    } catch (next) {
      error = next;
    }
  }
}

/** Reads a stream, and opens it again whenever it breaks or ends. Each item ends an outage. */
export async function* retryStream<Item>(
  open: () => AsyncIterable<Item>,
  policy: RetryPolicy,
  sleep?: Sleep,
): AsyncGenerator<Item, void> {
  let items: AsyncIterator<Item> | undefined;
  async function next(): Promise<Item> {
    const current = items ?? open()[Symbol.asyncIterator]();
    items = undefined;
    const { done, value } = await current.next();
    if (done) throw new TurngateError("unreachable", "The service ended the stream: check that it is running");
    items = current;
    return value;
  }
  try {
    for (;;) yield await retry(next, policy, sleep);
  } finally {
    await items?.return?.();
  }
}
