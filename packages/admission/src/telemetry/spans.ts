import { type Attributes, type Context, ROOT_CONTEXT, SpanStatusCode, type Tracer, trace } from "@opentelemetry/api";
import { endReasonOf, type GuardAct } from "@turngate/contracts";
import type { LiveTurn, ProviderRoute } from "@turngate/scheduler";

export interface Stretch {
  turn: LiveTurn;
  route: ProviderRoute;
  attempt: number;
  fromWallMs: number;
  toWallMs: number;
  /** Absent from a wait that ended in a start. */
  outcome?: string;
  guardActs?: readonly GuardAct[];
}

const FAILURES = new Set(["failed", "lost", "expired"]);

/** Never the active context, which inside the loop is that of whichever call happened to wake it. */
function callerOf({ progress: { traceparent } }: LiveTurn): Context | undefined {
  if (traceparent === undefined) return undefined;
  const [, traceId = "", spanId = "", flags = ""] = traceparent.split("-");
  const traceFlags = Number.parseInt(flags, 16) & 1;
  return trace.setSpanContext(ROOT_CONTEXT, { traceId, spanId, traceFlags, isRemote: true });
}

function attributesOf({ turn, route, attempt, outcome }: Stretch): Attributes {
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

/**
 * A span is made whole once its stretch is over, so a long queue holds none open and a restart loses none.
 * Returns the context for the turn's next span: with no caller, that keeps a wait and its run in one trace.
 */
export function recordSpan(tracer: Tracer, name: string, stretch: Stretch, earlier?: Context): Context {
  const { fromWallMs, toWallMs, outcome } = stretch;
  const parent = earlier ?? callerOf(stretch.turn);
  const options = { startTime: new Date(fromWallMs), attributes: attributesOf(stretch) };
  const span = tracer.startSpan(name, options, parent ?? ROOT_CONTEXT);
  if (outcome !== undefined && FAILURES.has(outcome)) {
    span.setAttribute("error.type", outcome).setStatus({ code: SpanStatusCode.ERROR });
  }
  for (const { act, at, bytes, availableBytes } of stretch.guardActs ?? []) {
    const sizes = { "turngate.memory.used": bytes, "turngate.memory.available": availableBytes };
    span.addEvent(`turngate.guard.${act}`, sizes, new Date(at));
  }
  span.end(new Date(Math.max(fromWallMs, toWallMs)));
  return parent ?? trace.setSpanContext(ROOT_CONTEXT, span.spanContext());
}
