import { DIALECTS } from "../dialects/index.ts";
import { errorText, holdsError, type Reply } from "./error-body.ts";
import { exhaustedForMs, retryAfterMs } from "./rate-headers.ts";
import type { UsageWindow } from "./windows.ts";
import {
  DROPPED,
  delayInText,
  LONG_QUOTA,
  NEVER_FITS_WITH_DAY_TO_WAIT,
  NO_CREDIT,
  neverFits,
  OVERLOAD,
  QUOTA_GONE,
  RATE_LIMIT,
  REJECTED,
} from "./wordings.ts";

export interface ProviderRefusal {
  /**
   * A `fault` is a failure on the way to the provider, which may have read the call. `this_call` covers a call that can
   * never fit, and any other error that says nothing of the provider's room.
   */
  kind: "rate_limit" | "overload" | "spent_window" | "spent_quota" | "fault" | "this_call";
  /** Who else would be refused. For a call that names no model, a model's scope is its account or its provider. */
  scope: "call" | "account_model" | "account" | "model" | "provider";
  /** Whether the call is worth holding and sending again. If not, its caller should have the reply at once. */
  canWait: boolean;
  /** The wait that the provider asks for, uncut. For a spent window, the time to its reset. */
  delayMs: number | undefined;
}

const THIS_CALL: ProviderRefusal = { kind: "this_call", scope: "call", canWait: false, delayMs: undefined };
/** A daily allowance that refills evenly may have room again this soon. */
const SHORT_WAIT_MS = 600_000;
const DAY_MS = 86_400_000;
const MOST_WINDOWS = 8;

/** Whether a reply is best read whole, and put to `refusalOf`, before its caller sees any of it. */
export function mayBeWaitedOut(status: number | undefined): boolean {
  return status === 429 || status === 498 || status === 502 || status === 503 || status === 529;
}

/** The windows of a subscription that a reply shows. The body matters only in a 429. */
export function windowsOf(reply: Reply, nowMs: number): UsageWindow[] {
  return DIALECTS.flatMap((dialect) => dialect.windows?.(reply, nowMs) ?? []).slice(0, MOST_WINDOWS);
}

function spentWindow(reply: Reply, nowMs: number): ProviderRefusal | undefined {
  const spent = windowsOf(reply, nowMs).filter((window) => window.isSpent);
  if (spent.length === 0) return undefined;
  const scope = spent.every((window) => window.model !== undefined) ? "account_model" : "account";
  const delayMs = Math.max(...spent.map(({ resetsAtMs = nowMs }) => resetsAtMs - nowMs));
  return { kind: "spent_window", scope, canWait: false, delayMs: delayMs || retryAfterMs(reply.headers, nowMs) };
}

function classify(reply: Reply, nowMs: number): ProviderRefusal {
  const { status, headers } = reply;
  const text = errorText(reply);
  if (neverFits(text)) return THIS_CALL;
  const window = spentWindow(reply, nowMs);
  if (window !== undefined) return window;
  if (status === 402 || NO_CREDIT.test(text)) {
    return { kind: "spent_quota", scope: "account", canWait: false, delayMs: undefined };
  }
  if (status >= 300 && !mayBeWaitedOut(status)) return THIS_CALL;

  // The headers of a 200 were sent before its error arose, and say nothing of it.
  const asked = status < 300 ? {} : headers;
  const delayMs = retryAfterMs(asked, nowMs) || delayInText(text, nowMs) || exhaustedForMs(asked, nowMs);
  // Routers and proxies pass a refusal on under a status of their own, so the body is asked first.
  if (delayMs === DAY_MS && NEVER_FITS_WITH_DAY_TO_WAIT.test(text)) return THIS_CALL;
  if (QUOTA_GONE.test(text)) {
    return { kind: "spent_quota", scope: "account_model", canWait: false, delayMs: undefined };
  }
  if (LONG_QUOTA.test(text) && (delayMs ?? Infinity) > SHORT_WAIT_MS) {
    return { kind: "spent_quota", scope: "account_model", canWait: false, delayMs };
  }
  const [isOverload, isRateLimit] = [OVERLOAD.test(text), status === 429 || RATE_LIMIT.test(text)];
  if (REJECTED.test(text) && !isOverload && !isRateLimit) return THIS_CALL;
  if (status === 502 || (status === 503 && DROPPED.test(text))) {
    return { kind: "fault", scope: "call", canWait: true, delayMs: retryAfterMs(asked, nowMs) };
  }
  if (status > 429 || isOverload) return { kind: "overload", scope: "model", canWait: true, delayMs };
  return isRateLimit ? { kind: "rate_limit", scope: "account_model", canWait: true, delayMs } : THIS_CALL;
}

/** Why a call was not served, or `undefined` if it was. An error may come inside a 200. */
export function refusalOf(reply: Reply, nowMs: number): ProviderRefusal | undefined {
  const { status, headers, body } = reply;
  if (status < 300 && (body === undefined || Buffer.isBuffer(body) || !holdsError(body))) return undefined;
  const refusal = classify(reply, nowMs);
  return refusal.canWait && status >= 300 && headers["x-should-retry"] === "false" ? THIS_CALL : refusal;
}
