import {
  type BackoffBody,
  BOUNDS,
  checkCachedParts,
  DEFAULT_MAX_ATTEMPTS,
  type Turn,
  TurngateError,
  type Usage,
} from "@turngate/contracts";
import { checkOptions, invalid } from "../options.ts";
import type { RetryOptions } from "../work-types.ts";

export function checkMaxAttempts(value: unknown): void {
  if (value === undefined || value === Infinity || (Number.isInteger(value) && Number(value) >= 1)) return;
  throw invalid("maxAttempts", "must be a whole number, 1 or more, or Infinity");
}

/** Checked here because the service would refuse the whole finish, and the slot would be held until its lease ends. */
export function checkedUsage(usage: Usage): Usage {
  if (typeof usage !== "object" || usage === null) throw invalid("usage", "must be { inputTokens, outputTokens }");
  const isCount = (value: unknown): boolean => Number.isSafeInteger(value) && Number(value) >= 0;
  const expected = "a whole number, 0 or more";
  const isFlag = (value: unknown): boolean => typeof value === "boolean";
  checkOptions(usage, {
    inputTokens: [isCount, expected],
    cachedInputTokens: [isCount, expected],
    cacheWriteTokens: [isCount, expected],
    outputTokens: [isCount, expected],
    outputLimitedApart: [isFlag, "true or false"],
    cachedInputExempt: [isFlag, "true or false"],
  });
  checkCachedParts(usage);
  return { ...usage };
}

/** Thrown by a turn's work to ask for another attempt. To any other turn that it passes through, it is a failure. */
export class Retry extends Error {
  override readonly name = "TurngateRetry";
  readonly turnId: string;
  readonly body: BackoffBody;
  isLast = false;

  constructor(turnId: string, options: RetryOptions) {
    const isDelay = (value: unknown): boolean => typeof value === "number" && value >= 0 && value <= BOUNDS.durationMs;
    const isName = (value: unknown): boolean => typeof value === "string" && value !== "";
    checkOptions(options, {
      retryAfterMs: [isDelay, `a number of milliseconds from 0 to ${BOUNDS.durationMs}`],
      scope: [
        (value) => ["turn", "model", "provider", "account", "account_model"].includes(value as string),
        '"turn", "model", "provider", "account" or "account_model"',
      ],
      provider: [isName, "a name"],
      model: [isName, "a name"],
      cause: [() => true, "anything"],
    });
    const { cause, retryAfterMs, ...rest } = options;
    super(`Turn ${turnId} asked for another attempt: let this reach the gate`, cause === undefined ? {} : { cause });
    this.turnId = turnId;
    this.body = { ...rest, retryAfterMs: retryAfterMs && Math.ceil(retryAfterMs) };
  }
}

export function isRetryOf(error: unknown, turnId: string): error is Retry {
  return error instanceof Retry && error.turnId === turnId;
}

export function mayTryAgain(turn: Turn, retry: Retry, maxAttempts: number = DEFAULT_MAX_ATTEMPTS): boolean {
  return turn.attempt - turn.excusedAttempts < maxAttempts && !retry.isLast;
}

/** Makes a turn's `retry` count as its last attempt: others cool down, and it fails with `attempts_exhausted`. */
export function asLastAttempt(retry: Error): Error {
  return Object.assign(retry, { isLast: true } satisfies Partial<Retry>);
}

/** The backoff that protects others when this turn will not try again, if the retry asks anything of them. */
export function cooldownOnly({ body: { retryAfterMs, scope } }: Retry, turn: Turn): BackoffBody | undefined {
  return turn.provider === null || scope === "turn" || retryAfterMs === 0 ? undefined : { retryAfterMs, scope };
}

export function exhaustedError({ id, attempt, provider }: Turn, { cause }: Retry): TurngateError {
  const tries = `${attempt} attempt${attempt === 1 ? "" : "s"}${provider === null ? "" : ` on ${provider}`}`;
  const message = `Turn ${id} gave up after ${tries}: try again later, or raise maxAttempts`;
  return new TurngateError("attempts_exhausted", message, { cause });
}
