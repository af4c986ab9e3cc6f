import type { Attributes, Context, Span } from "@opentelemetry/api";
import {
  endReasonOf,
  formatTraceparent,
  type GuardAct,
  ownTokensOf,
  refusalsOf,
  TOKEN_COUNTS,
} from "@turngate/contracts";
import {
  hasTimedOut,
  type LiveTurn,
  type ProviderRoute,
  routeOf,
  type Scheduler,
  type Time,
} from "@turngate/scheduler";
import type { Labels } from "./labels.ts";
import type { Sinks } from "./sinks.ts";
import { beginSpan, endSpan, recordWait } from "./spans.ts";

/** A start whose end is yet to be recorded. */
export interface Attempt {
  turn: LiveTurn;
  number: number;
  route: ProviderRoute;
  labels: Attributes;
  startedWallMs: number;
  startedAtMs: number;
  isForced: boolean;
  hasTimedOut: boolean;
  hasBackedOff: boolean;
  /** The turn's refusals that have been counted. */
  refusals: number;
  /** Open from the start, since the work's own spans need it as their parent. */
  span: Span | undefined;
  /** The latest, for its span. */
  guardActs?: GuardAct[];
}

const MAX_SPAN_EVENTS = 64;

const TOKEN_COUNTERS = {
  inputTokens: "turngate.tokens.input",
  cachedInputTokens: "turngate.tokens.cached_input",
  cacheWriteTokens: "turngate.tokens.cache_write",
  outputTokens: "turngate.tokens.output",
} as const;

/** Whether an ended turn was ended by the queue, because its holder let the grace pass. */
const wasEvicted = ({ progress: { stop, endReason, evictAtAwakeMs = 0 } }: LiveTurn, time: Time): boolean =>
  stop === "forced" && endReason !== undefined && evictAtAwakeMs <= time.nowMs - time.asleepMs;

/** Turns the committed states of turns into waits, starts and ends. It keeps nothing for a turn yet to start. */
export class Attempts {
  readonly open = new Map<string, Attempt>();
  private readonly waitingAgainSince = new Map<string, number>();
  private readonly sinks: Sinks;
  private readonly labels: Labels;

  constructor(sinks: Sinks, labels: Labels) {
    this.sinks = sinks;
    this.labels = labels;
  }

  /** Stops following. The spans that are open end now, with no outcome. */
  clear(wallMs: number): void {
    for (const attempt of this.open.values()) this.endRun(attempt, undefined, wallMs);
    this.open.clear();
    this.waitingAgainSince.clear();
  }

  /** Takes up from the scheduler as it stands. When a turn went back to waiting is not stored. */
  adopt(scheduler: Scheduler, wallMs: number): void {
    // After a failed commit the scheduler is a new one, but the attempts go on in their spans.
    const before = new Map(this.open);
    this.open.clear();
    this.waitingAgainSince.clear();
    for (const turn of scheduler.turns.values()) {
      if (!turn.isStarted) {
        if (turn.progress.returned) this.waitingAgainSince.set(turn.id, wallMs);
        continue;
      }
      const attempt = this.track(turn);
      Object.assign(attempt, { isForced: turn.progress.stop === "forced", hasTimedOut: hasTimedOut(turn.progress) });
      const earlier = before.get(turn.id);
      if (earlier?.number === attempt.number && before.delete(turn.id)) attempt.span = earlier.span;
      this.beginRun(attempt);
    }
    for (const attempt of before.values()) this.endRun(attempt, undefined, wallMs);
  }

  note(turn: LiveTurn, time: Time): void {
    const { state, outcome, startedWallMs, attempt: number } = turn.progress;
    let attempt = this.open.get(turn.id);
    const wasStarted = attempt !== undefined;
    if (attempt !== undefined) this.countRefusals(attempt, turn);
    if (attempt !== undefined && (startedWallMs === undefined || attempt.number !== number)) {
      this.close(attempt, attempt.hasBackedOff ? "backoff" : "requeued", time);
      this.waitingAgainSince.set(turn.id, time.wallMs);
      attempt = undefined;
    }
    if (attempt === undefined && startedWallMs !== undefined) attempt = this.start(turn);
    if (attempt !== undefined) this.noteStop(attempt, turn, time);
    if (state !== "ended") return;
    if (attempt !== undefined) this.close(attempt, outcome, time);
    else if (!wasStarted) this.endWait(turn, number + 1, time.wallMs, outcome);
    this.waitingAgainSince.delete(turn.id);
    const labels = attempt?.labels ?? this.labels.ofTurn(routeOf(turn), turn.kind, turn.progress);
    const reason = endReasonOf(turn.progress);
    const why = reason && { "turngate.end_reason": this.labels.ofEndCode(reason.code) };
    this.sinks.count("turngate.turn.outcomes", { ...labels, "turngate.outcome": outcome, ...why });
    const tokens = ownTokensOf(turn.progress);
    for (const name of TOKEN_COUNTS) if (tokens[name] > 0) this.sinks.count(TOKEN_COUNTERS[name], labels, tokens[name]);
    if (outcome === "lost") this.log("warn", "turn.lost", turn);
  }

  noteGuardAct(act: GuardAct): void {
    const attempt = act.turnId === null ? undefined : this.open.get(act.turnId);
    if (attempt !== undefined) attempt.guardActs = [...(attempt.guardActs ?? []), act].slice(-MAX_SPAN_EVENTS);
  }

  private countRefusals(attempt: Attempt, { kind, progress }: LiveTurn): void {
    const more = refusalsOf(progress) - attempt.refusals;
    attempt.refusals += more;
    if (more > 0) this.sinks.count("turngate.gateway.rate_limits", this.labels.ofRoute(attempt.route, kind), more);
  }

  private noteStop(attempt: Attempt, turn: LiveTurn, time: Time): void {
    const { state, stop, stopReason, endReason } = turn.progress;
    if (hasTimedOut(turn.progress) && !attempt.hasTimedOut) {
      attempt.hasTimedOut = true;
      this.log("warn", "turn.timeout", turn, stopReason);
    }
    const isEvicted = state === "ended" && wasEvicted(turn, time);
    // The eviction of a turn that has timed out marks it forced, but no operator asked for that.
    if (stop === "forced" && !attempt.isForced && !(isEvicted && attempt.hasTimedOut)) {
      attempt.isForced = true;
      this.log("warn", "turn.force_stop", turn, { operatedBy: turn.progress.operatedBy });
    }
    if (isEvicted) this.log("warn", "turn.evicted", turn, endReason);
  }

  private track(turn: LiveTurn): Attempt {
    const { attempt: number, startedWallMs = 0, startedAtMs = 0 } = turn.progress;
    const route = routeOf(turn);
    const attempt: Attempt = {
      turn,
      number,
      route,
      labels: this.labels.ofTurn(route, turn.kind, turn.progress),
      startedWallMs,
      startedAtMs,
      isForced: false,
      hasTimedOut: false,
      hasBackedOff: false,
      refusals: refusalsOf(turn.progress),
      span: undefined,
    };
    this.open.set(turn.id, attempt);
    return attempt;
  }

  private start(turn: LiveTurn): Attempt {
    const attempt = this.track(turn);
    this.sinks.count("turngate.turn.starts", attempt.labels);
    this.sinks.time("turngate.wait.duration", attempt.startedWallMs - this.waitingSince(turn), attempt.labels);
    this.beginRun(attempt, this.endWait(turn, attempt.number, attempt.startedWallMs));
    this.waitingAgainSince.delete(turn.id);
    if (turn.progress.startNow) {
      this.sinks.count("turngate.turn.bypasses", attempt.labels);
      this.log("info", "turn.start_now", turn, { operatedBy: turn.progress.operatedBy });
    }
    return attempt;
  }

  private waitingSince(turn: LiveTurn): number {
    return this.waitingAgainSince.get(turn.id) ?? turn.progress.submittedWallMs;
  }

  private endWait(turn: LiveTurn, attempt: number, toWallMs: number, outcome?: string): Context | undefined {
    const { tracer } = this.sinks;
    if (tracer === undefined) return undefined;
    const fromWallMs = this.waitingSince(turn);
    return recordWait(tracer, { turn, route: routeOf(turn), attempt, fromWallMs, toWallMs, outcome });
  }

  private close(attempt: Attempt, outcome: string | undefined, { nowMs, wallMs }: Time): void {
    const { turn, labels } = attempt;
    this.open.delete(turn.id);
    this.sinks.time("turngate.run.duration", nowMs - attempt.startedAtMs, labels);
    if (attempt.hasBackedOff) this.sinks.count("turngate.turn.backoffs", labels);
    // The tracer may have been set up since the start.
    this.beginRun(attempt);
    this.endRun(attempt, outcome, wallMs);
  }

  private beginRun(attempt: Attempt, parent?: Context): void {
    const { tracer } = this.sinks;
    if (tracer === undefined) return;
    const { turn, route, number, startedWallMs: fromWallMs } = attempt;
    attempt.span ??= beginSpan(tracer, "turngate.run", { turn, route, attempt: number, fromWallMs }, parent);
    turn.runTraceparent = formatTraceparent(attempt.span.spanContext());
  }

  private endRun(attempt: Attempt, outcome: string | undefined, toWallMs: number): void {
    const { span, turn, route, number, startedWallMs: fromWallMs, guardActs } = attempt;
    if (span === undefined) return;
    turn.runTraceparent = undefined;
    endSpan(span, { turn, route, attempt: number, fromWallMs, toWallMs, outcome, guardActs });
  }

  /** Not the label, which is often the start of a prompt or a command line. */
  private log(level: "info" | "warn", event: string, turn: LiveTurn, more?: object): void {
    const { tenant, priority } = turn.progress;
    const { provider, model } = routeOf(turn);
    this.sinks.log(level, event, {
      id: turn.id,
      threadId: turn.spec.threadId,
      provider,
      model,
      tenant,
      priority,
      ...more,
    });
  }
}
