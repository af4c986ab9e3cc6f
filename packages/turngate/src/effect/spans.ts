// Effect keeps the current span on the fiber, where the plain gate cannot see it.
import { formatTraceparent, spanIdsOf, type Turn } from "@turngate/contracts";
import * as Effect from "#effect/Effect";
import * as Option from "#effect/Option";
import * as Tracer from "#effect/Tracer";

/** A span that is not traced has no ids of its own, and stands for its parent. */
function traceparentOf(found: Option.Option<Tracer.AnySpan>): string | undefined {
  if (Option.isNone(found)) return undefined;
  const span = found.value;
  const own = formatTraceparent({ traceId: span.traceId, spanId: span.spanId, traceFlags: Number(span.sampled) });
  return own ?? (span._tag === "Span" ? traceparentOf(span.parent) : undefined);
}

/** Gives `use` the options of a submit, which joins the fiber's trace unless it names another. */
export function joiningTrace<Options extends { traceparent?: string } | undefined, A, E, R>(
  options: Options,
  use: (options: Options) => Effect.Effect<A, E, R>,
): Effect.Effect<A, E, R> {
  return Effect.flatMap(Effect.serviceOption(Tracer.ParentSpan), (span) => {
    const traceparent = options?.traceparent ?? traceparentOf(span);
    return use(traceparent === undefined ? options : { ...options, traceparent });
  });
}

export function inSpanOf<A, E, R>({ traceparent }: Turn, work: Effect.Effect<A, E, R>): Effect.Effect<A, E, R> {
  if (traceparent === undefined) return work;
  const { traceId, spanId, traceFlags } = spanIdsOf(traceparent);
  return Effect.flatMap(Effect.serviceOption(Tracer.ParentSpan), (span) =>
    // A service that records no spans hands the caller's own back, which can still take attributes.
    traceparentOf(span) === traceparent
      ? work
      : Effect.withParentSpan(work, Tracer.externalSpan({ traceId, spanId, sampled: (traceFlags & 1) === 1 })),
  );
}
