import type { OutgoingHttpHeaders, ServerResponse } from "node:http";
import { sendRefusal } from "../http/replies.ts";
import { reportFailure } from "../telemetry/defects.ts";
import type { Dialect } from "./dialects/dialect.ts";
import { Unanswered } from "./network/unanswered.ts";

const RETRYABLE = ["queue_full", "storage_failed", "shutting_down", "unreachable", "timed_out", "upstream_refused"];
/** As a gateway reports its upstream's failures. */
const STATUSES: Record<string, number> = { unreachable: 502, timed_out: 504 };

interface Failure {
  status: number;
  code: string;
  message: string;
  /** Overrules a code that is usually worth another try. */
  isFinal?: boolean;
}

/** Answers in the form that the caller's SDK can show. */
export function sendError(response: ServerResponse, dialect: Dialect, failure: Failure): void {
  const { status, code, message, isFinal } = failure;
  if (response.headersSent || response.destroyed) {
    response.destroy();
    return;
  }
  const text = JSON.stringify(dialect.errorBody(status, code, `turngate: ${message}`));
  const headers: OutgoingHttpHeaders = {
    "content-type": "application/json",
    "content-length": Buffer.byteLength(text),
    "x-content-type-options": "nosniff",
    "x-should-retry": String(RETRYABLE.includes(code) && !isFinal),
    "x-turngate-error": code,
  };
  if (code === "queue_full") headers["retry-after"] = "5";
  sendRefusal(response, status, headers, text);
}

export function failureOf(cause: unknown): Failure {
  const { status, code, message } = reportFailure(cause);
  return { status: STATUSES[code] ?? status, code, message, isFinal: cause instanceof Unanswered && cause.isFinal };
}
