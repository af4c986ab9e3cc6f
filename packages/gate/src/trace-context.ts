import { parseTraceparent } from "@turngate/contracts";

// Every copy of @opentelemetry/api 1.x shares its state through these symbols. Reading them spares the client
// from loading the package.
const REGISTRY = Symbol.for("opentelemetry.js.api.1");
const ACTIVE_SPAN = Symbol.for("OpenTelemetry Context Key SPAN");

interface Span {
  spanContext(): { traceId: string; spanId: string; traceFlags: number };
}

interface Globals {
  [REGISTRY]?: { context?: { active(): { getValue(key: symbol): Span | undefined } } };
}

/** The caller's active span, if this process has an OpenTelemetry SDK. */
export function activeTraceparent(): string | undefined {
  const span = (globalThis as Globals)[REGISTRY]?.context?.active().getValue(ACTIVE_SPAN)?.spanContext();
  return span && parseTraceparent(`00-${span.traceId}-${span.spanId}-0${span.traceFlags & 1}`);
}
