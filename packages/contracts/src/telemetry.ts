/** One thing that happened. It never holds a token, a key, a payload or a prompt. */
export interface LogEntry {
  /** RFC 3339. */
  time: string;
  level: "info" | "warn" | "error";
  /** A stable name, such as `turn.lost`. */
  event: string;
  [field: string]: unknown;
}

const TRACEPARENT = /^(?!ff)([\da-f]{2})-((?!0{32})[\da-f]{32}-(?!0{16})[\da-f]{16}-[\da-f]{2})(-|$)/;

/** A W3C `traceparent` in the form of version 00. One that is malformed is ignored, as the standard asks. */
export function parseTraceparent(value: unknown): string | undefined {
  const match = typeof value === "string" ? TRACEPARENT.exec(value) : null;
  return match === null || (match[1] === "00" && match[3] === "-") ? undefined : `00-${match[2]}`;
}

/** The part of OpenTelemetry's `SpanContext` that a `traceparent` carries. */
export interface SpanIds {
  traceId: string;
  spanId: string;
  traceFlags: number;
}

/** `undefined` for the empty ids of a span that belongs to no trace. */
export function formatTraceparent({ traceId, spanId, traceFlags }: SpanIds): string | undefined {
  return parseTraceparent(`00-${traceId}-${spanId}-0${traceFlags & 1}`);
}

/** Takes apart what `parseTraceparent` gave. */
export function spanIdsOf(traceparent: string): SpanIds {
  const [, traceId = "", spanId = "", flags = ""] = traceparent.split("-");
  return { traceId, spanId, traceFlags: Number.parseInt(flags, 16) & 1 };
}
