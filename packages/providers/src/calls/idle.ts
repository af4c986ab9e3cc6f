import { formatDuration, TurngateError } from "@turngate/contracts";

const IDLE_TIMEOUT_MS = 10 * 60_000;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

function silent(provider: string, idleMs: number): TurngateError {
  const message = `The upstream of ${provider} sent nothing for ${formatDuration(idleMs)}: try again, or raise its idleTimeoutMs`;
  return new TurngateError("timed_out", message);
}

/** Ends a call on which nothing moves for the provider's `idleTimeoutMs`. Refresh the timer whenever something does. */
export function startIdleTimer(
  provider: string,
  idleTimeoutMs: number | undefined,
  end: (error: TurngateError) => void,
): NodeJS.Timeout {
  const idleMs = idleTimeoutMs ?? IDLE_TIMEOUT_MS;
  return setTimeout(() => end(silent(provider, idleMs)), Math.min(idleMs, LONGEST_TIMER_MS));
}
