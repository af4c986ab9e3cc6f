import type { TurngateError } from "@turngate/contracts";
import type { Dialect } from "../dialects/dialect.ts";
import type { HeaderValues } from "../replies/header-values.ts";
import type { CallerHeaders, WholeReply } from "./channel.ts";
import { Unanswered } from "./unanswered.ts";

const RETRYABLE = ["queue_full", "storage_failed", "shutting_down", "unreachable", "timed_out", "upstream_refused"];
/** As a gateway reports its upstream's failures. */
const STATUSES: Record<string, number> = { unreachable: 502, timed_out: 504 };

export interface Failure {
  status: number;
  code: string;
  message: string;
  /** Overrules a code that is usually worth another try. */
  isFinal?: boolean;
}

/** Vercel's AI SDK goes by the status alone, and would send a call again after any 429. */
const spentStatus = (sent: HeaderValues): number => (/\bai-sdk\//.test(String(sent["user-agent"])) ? 402 : 429);

/** An error of turngate's, in the form that the caller's SDK can show. `sent` are the headers of the call. */
export function errorReply(dialect: Dialect, sent: HeaderValues, failure: Failure): WholeReply {
  const { code, isFinal } = failure;
  const message = `turngate: ${failure.message}`;
  const isSpent = code === "budget_exceeded";
  const status = isSpent ? spentStatus(sent) : failure.status;
  const body = (isSpent ? dialect.spentBody?.(message) : undefined) ?? dialect.errorBody(status, code, message);
  const bytes = Buffer.from(JSON.stringify(body));
  const headers: CallerHeaders = {
    "content-type": "application/json",
    "content-length": bytes.length,
    "x-content-type-options": "nosniff",
    "x-should-retry": String(RETRYABLE.includes(code) && !isFinal),
    "x-turngate-error": code,
  };
  if (code === "queue_full") headers["retry-after"] = "5";
  return { status, headers, bytes };
}

export function failureOf(error: TurngateError): Failure {
  const { status, code, message } = error;
  return { status: STATUSES[code] ?? status, code, message, isFinal: error instanceof Unanswered && error.isFinal };
}
