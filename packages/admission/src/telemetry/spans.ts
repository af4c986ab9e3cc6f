import {
  type Attributes,
  type Context,
  ROOT_CONTEXT,
  type Span,
  SpanStatusCode,
  type Tracer,
  trace,
} from "@opentelemetry/api";
import { endReasonOf, type GuardAct, spanIdsOf } from "@turngate/contracts";
import type { LiveTurn, ProviderRoute } from "@turngate/scheduler";

/** A wait or a run, as it begins. */
interface Beginning {
  turn: LiveTurn;
  route: ProviderRoute;
  attempt: number;
  fromWallMs: number;
}

interface Stretch extends Beginning {
  toWallMs: number;
  /** Absent from a wait that ended in a start, and from a run that outlasts the service. */
  outcome?: string;
  guardActs?: readonly GuardAct[];
}

const FAILURES = new Set(["failed", "lost", "expired"]);

/** Never the active context, which inside the loop is that of whichever call happened to wake it. */
function callerOf({ progress: { traceparent } }: LiveTurn): Context | undefined {
  if (traceparent === undefined) return undefined;
  return trace.setSpanContext(ROOT_CONTEXT, { ...spanIdsOf(traceparent), isRemote: true });
}

function attributesOf({ turn, route, attempt, outcome }: Beginning & Pick<Stretch, "outcome">): Attributes {
  const usage = outcome === undefined ? undefined : turn.progress.usage;
  const all = {
    "turngate.turn.id": turn.id,
    "turngate.kind": turn.kind,
    "turngate.priority": turn.progress.priority ?? "normal",
    "turngate.tenant": turn.progress.tenant,
    "turngate.attempt": attempt,
    "turngate.outcome": outcome,
    "turngate.end_reason": outcome === turn.progress.outcome ? endReasonOf(turn.progress)?.code : undefined,
    "turngate.start_now": turn.progress.startNow,
    "gen_ai.conversation.id": turn.spec.threadId,
    "gen_ai.provider.name": route.provider,
    "gen_ai.request.model": route.model,
    "gen_ai.usage.input_tokens": usage?.inputTokens,
    "gen_ai.usage.cache_read.input_tokens": usage?.cachedInputTokens,
    "gen_ai.usage.cache_creation.input_tokens": usage?.cacheWriteTokens,
    "gen_ai.usage.output_tokens": usage?.outputTokens,
  };
  return Object.fromEntries(Object.entries(all).filter(([, value]) => value !== undefined));
}

export function beginSpan(tracer: Tracer, name: string, beginning: Beginning, parent?: Context): Span {
  const options = { startTime: new Date(beginning.fromWallMs), attributes: attributesOf(beginning) };
  return tracer.startSpan(name, options, parent ?? callerOf(beginning.turn) ?? ROOT_CONTEXT);
}

export function endSpan(span: Span, stretch: Stretch): void {
  const { fromWallMs, toWallMs, outcome } = stretch;
  span.setAttributes(attributesOf(stretch));
  if (outcome !== undefined && FAILURES.has(outcome)) {
    span.setAttribute("error.type", outcome).setStatus({ code: SpanStatusCode.ERROR });
  }
  for (const { act, at, bytes, availableBytes } of stretch.guardActs ?? []) {
    const sizes = { "turngate.memory.used": bytes, "turngate.memory.available": availableBytes };
    span.addEvent(`turngate.guard.${act}`, sizes, new Date(at));
  }
  span.end(new Date(Math.max(fromWallMs, toWallMs)));
}

/**
 * A wait's span is made whole once the wait is over, so a long queue holds none open and a restart loses none.
 * Returns the parent for the span of the run: with no caller, that keeps the two in one trace.
 */
export function recordWait(tracer: Tracer, stretch: Stretch): Context {
  const span = beginSpan(tracer, "turngate.wait", stretch);
  endSpan(span, stretch);
  return callerOf(stretch.turn) ?? trace.setSpanContext(ROOT_CONTEXT, span.spanContext());
}
