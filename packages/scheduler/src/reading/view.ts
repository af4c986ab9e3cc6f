import {
  DEFAULT_LEASE_MS,
  endReasonOf,
  labelOf,
  refusalsOf,
  stopReasonOf,
  type Turn,
  type TurnRecord,
  type Waits,
} from "@turngate/contracts";
import { timestamp } from "../clocks/timestamp.ts";
import { startNowObstacle } from "../commands/control.ts";
import { totalsOf } from "../hosts/measurement.ts";
import type { LiveTurn } from "../state/model.ts";
import { routeOf } from "../state/quota-record.ts";
import type { State } from "../state/state.ts";
import { explain, explainCalls } from "./explain.ts";

/** A stored turn as callers see it, less its payload. */
export function viewOfRecord(record: TurnRecord, waitedMs: Waits | undefined = record.progress.waitedMs): Turn {
  const { spec, progress } = record;
  const { provider, model } = routeOf(record);
  const { requestUsage, usage = requestUsage } = progress;
  const view: Turn = {
    id: record.id,
    seq: record.seq,
    kind: spec.kind ?? "turn",
    threadId: spec.threadId ?? null,
    label: labelOf(record),
    priority: progress.priority ?? "normal",
    tenant: progress.tenant ?? null,
    provider: provider ?? null,
    model: model ?? null,
    account: spec.account ?? null,
    pools: spec.pools === undefined ? [] : [...spec.pools],
    estimatedTokens: spec.estimatedTokens ?? null,
    memoryBytes: spec.memoryBytes ?? null,
    cpuCores: spec.cpuCores ?? null,
    profile: spec.profile ?? null,
    parentId: spec.parentId ?? null,
    blocksParent: spec.blocksParent ?? false,
    callerId: spec.callerId ?? null,
    worker: spec.worker ?? null,
    ifLost: spec.ifLost ?? "end",
    held: progress.held ?? false,
    preparing: progress.preparing ?? false,
    startNow: progress.startNow ?? spec.startNow ?? false,
    waitTimeoutMs: spec.waitTimeoutMs ?? null,
    runTimeoutMs: spec.runTimeoutMs ?? null,
    idleTimeoutMs: spec.idleTimeoutMs ?? null,
    maxTokens: spec.maxTokens ?? null,
    leaseMs: spec.leaseMs ?? DEFAULT_LEASE_MS,
    host: progress.host ?? spec.host ?? null,
    state: progress.state,
    outcome: progress.outcome ?? null,
    endReason: endReasonOf(progress),
    attempt: progress.attempt,
    excusedAttempts: progress.excusedAttempts ?? 0,
    rateLimited: refusalsOf(progress),
    stop: progress.stop ?? null,
    stopReason: stopReasonOf(progress),
    paused: false,
    pausedMs: progress.pausedMs ?? 0,
    operatedBy: progress.operatedBy ?? null,
    usage: usage === undefined ? null : { ...usage },
    requestUsage: requestUsage === undefined ? null : { ...requestUsage },
    peakBytes: progress.peakBytes ?? null,
    cpuMs: progress.cpuMs ?? null,
    waitedMs: { ...waitedMs },
    canStartNow: false,
    submittedAt: timestamp(progress.submittedWallMs),
    startedAt: progress.startedWallMs === undefined ? null : timestamp(progress.startedWallMs),
    endedAt: progress.endedWallMs === undefined ? null : timestamp(progress.endedWallMs),
    waitingOn: null,
  };
  if (progress.place !== undefined) view.place = progress.place;
  if (progress.traceparent !== undefined) view.traceparent = progress.traceparent;
  return view;
}

export function viewOf(state: State, turn: LiveTurn): Turn {
  const view = viewOfRecord(turn, turn.waits.read(state.time.nowMs));
  if (turn.runTraceparent !== undefined) view.traceparent = turn.runTraceparent;
  const observed = turn.host?.monitor.observed.get(turn.id);
  if (observed !== undefined) {
    const { peakBytes = null, cpuMs = null } = totalsOf(turn, observed);
    Object.assign(view, { peakBytes, cpuMs });
  }
  for (const { sighting, pause } of turn.host?.monitor.guard.paused ?? []) {
    if (sighting.turnId !== turn.id) continue;
    view.paused = true;
    view.pausedMs += state.time.nowMs - (pause?.sinceMs ?? 0);
  }
  if (view.state === "running") view.waitingOn = explainCalls(state, turn);
  if (view.state === "running" || view.state === "ended") return view;
  view.canStartNow = startNowObstacle(state, turn) === undefined;
  view.waitingOn = explain(state, turn);
  return view;
}
