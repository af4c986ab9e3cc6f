import type { TurngateError } from "@turngate/contracts";
import type { Dialect } from "../dialects/dialect.ts";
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

/** An error of turngate's, in the form that the caller's SDK can show. */
export function errorReply(dialect: Dialect, { status, code, message, isFinal }: Failure): WholeReply {
  const bytes = Buffer.from(JSON.stringify(dialect.errorBody(status, code, `turngate: ${message}`)));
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
