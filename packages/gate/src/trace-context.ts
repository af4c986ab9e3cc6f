import { formatTraceparent, parseTraceparent, type SpanIds, spanIdsOf, type Turn } from "@turngate/contracts";

// Every copy of @opentelemetry/api 1.x shares its state through these symbols. Reading them spares the client
// from loading the package.
const REGISTRY = Symbol.for("opentelemetry.js.api.1");
const ACTIVE_SPAN = Symbol.for("OpenTelemetry Context Key SPAN");

interface Span {
  spanContext(): SpanIds & { traceState?: unknown };
}

interface Context {
  getValue(key: symbol): Span | undefined;
  setValue(key: symbol, span: Span): Context;
  deleteValue(key: symbol): Context;
}

interface ContextManager {
  active(): Context;
  with<Result>(context: Context, action: () => Result): Result;
}

/** Gives the span of a started turn, if the service that records it is in this process. */
export type SpanFinder = (turnId: string) => Span | undefined;

/** `undefined` unless this process has an OpenTelemetry SDK. */
export function contextManager(): ContextManager | undefined {
  return (globalThis as { [REGISTRY]?: { context?: ContextManager } })[REGISTRY]?.context;
}

/** The trace that a submit joins: the one that it names, or else that of the caller's active span. */
export function traceToJoin(named: unknown): string | undefined {
  const active = contextManager()?.active().getValue(ACTIVE_SPAN);
  return parseTraceparent(named) ?? (active && formatTraceparent(active.spanContext()));
}

/** A span of another process can be a parent here, but takes no attributes or events. */
function remoteSpan(ids: SpanIds, traceState: unknown): Span {
  const ignore = (): Span => span;
  const span = {
    spanContext: () => ({ ...ids, traceState, isRemote: true }),
    isRecording: () => false,
    setAttribute: ignore,
    setAttributes: ignore,
    addEvent: ignore,
    addLink: ignore,
    addLinks: ignore,
    setStatus: ignore,
    updateName: ignore,
    recordException: ignore,
    end: ignore,
  };
  return span;
}

/** Calls `work` inside the turn's span. A turn without one must not run in whatever span was active at its start. */
export function inSpanOf<Result>(
  manager: ContextManager,
  { id, traceparent }: Turn,
  findSpan: SpanFinder | undefined,
  work: () => Result,
): Result {
  const context = manager.active();
  if (traceparent === undefined) return manager.with(context.deleteValue(ACTIVE_SPAN), work);
  const ids = spanIdsOf(traceparent);
  const active = context.getValue(ACTIVE_SPAN);
  const local = [findSpan?.(id), active].find((span) => span?.spanContext().spanId === ids.spanId);
  const traceState = active?.spanContext().traceId === ids.traceId ? active.spanContext().traceState : undefined;
  return manager.with(context.setValue(ACTIVE_SPAN, local ?? remoteSpan(ids, traceState)), work);
}
