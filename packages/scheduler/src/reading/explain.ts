import { labelOf, type WaitingOn, type WaitReason, waitMessages } from "@turngate/contracts";
import { timestampAfter } from "../clocks/timestamp.ts";
import { take } from "../collections/take.ts";
import { awaitedBy } from "../limits/deadlock.ts";
import type { Shortage } from "../limits/limit.ts";
import { shortageOf } from "../line/verdict.ts";
import type { Lane, LiveTurn, OwnReason } from "../state/model.ts";
import { routeOf } from "../state/quota-record.ts";
import type { Depth, State } from "../state/state.ts";
import { causeOf } from "./cause.ts";
import { lineWaitMs, ownWaitMs } from "./estimate.ts";

const MAX_BLOCKED_BY = 10;

/** Seen only while the pump is off. */
const NOTHING_LACKING: Shortage = { reason: "starting", message: waitMessages.starting, retryAtMs: Infinity };

/** A lane's turns all wait for what its first lacks. */
export function laneShortage(state: State, lane: Lane): Shortage {
  return shortageOf(state, lane.head) ?? NOTHING_LACKING;
}

function ownMessage(state: State, turn: LiveTurn, reason: OwnReason): string {
  switch (reason) {
    case "held":
      return waitMessages.held();
    case "preparing":
      return waitMessages.preparing();
    case "thread_order":
      return waitMessages.threadOrder();
    case "holder_away":
      return turn.spec.worker === undefined ? waitMessages.callerAway() : waitMessages.workerAway(turn.spec.worker);
    case "backoff":
      return waitMessages.backoff((turn.progress.notBeforeMs ?? 0) - state.time.nowMs);
  }
}

function firstIds(turns: Iterable<LiveTurn> | undefined): string[] {
  return take(turns ?? [], MAX_BLOCKED_BY).map(({ id }) => id);
}

function* blockingWaits(state: State, turn: LiveTurn): IterableIterator<LiveTurn> {
  for (const awaited of awaitedBy(state, turn, turn.dependents))
    if (awaited.parent !== turn || awaited.isBlockingChild) yield awaited;
}

function explainSuspension(state: State, turn: LiveTurn): WaitingOn {
  const blockedBy = [...new Set(firstIds(blockingWaits(state, turn)))];
  const first = state.turns.get(blockedBy[0] ?? "");
  const queuedFor = first?.progress.state === "waiting" ? explain(state, first)?.message : undefined;
  const message = first
    ? waitMessages.delegated(labelOf(first) ?? `turn ${first.id}`, queuedFor)
    : waitMessages.suspended();
  return { reason: "delegated", message, position: null, blockedBy, estimatedStartAt: null };
}

export function explain(state: State, turn: LiveTurn): WaitingOn | null {
  const { lane, ownReason } = turn;
  if (lane === null && ownReason === null) {
    return turn.progress.state === "suspended" ? explainSuspension(state, turn) : null;
  }
  const position = turn.resuming ? null : state.numbered[turn.kind].countBefore(turn) + 1;
  if (ownReason !== null) {
    const blocker = ownReason === "thread_order" ? turn.thread?.blockerOf(turn) : undefined;
    const message = ownMessage(state, turn, ownReason);
    return {
      reason: ownReason,
      message,
      position,
      blockedBy: blocker ? [blocker.id] : [],
      estimatedStartAt: timestampAfter(ownWaitMs(state, turn), state.time),
    };
  }
  const shortage = laneShortage(state, lane as Lane);
  noteShown(lane as Lane, shortage.reason);
  const blockers = take(shortage.blockedBy ?? [], MAX_BLOCKED_BY + 1);
  const blockedBy = firstIds(blockers);
  const cause = causeOf(state, shortage, blockers, blockers.length === blockedBy.length);
  return {
    reason: shortage.reason,
    message: isOnlyCaller(turn, blockedBy)
      ? waitMessages.callerInTheWay(shortage.message())
      : waitMessages.withCause(shortage.message(), cause, shortage.setting),
    position,
    blockedBy,
    estimatedStartAt: timestampAfter(lineWaitMs(state, turn, shortage, (position ?? 1) - 1), state.time),
  };
}

/** The first that waits of the requests and tools that a turn's work made without naming it as their parent. */
function firstUnnamedCall({ calls }: LiveTurn): LiveTurn | undefined {
  for (const call of calls ?? [])
    if (call.kind !== "turn" && call.parent === null && call.progress.state === "waiting") return call;
  return undefined;
}

/** What the first waiting request or tool of a running turn waits for. */
export function explainCalls(state: State, turn: LiveTurn): WaitingOn | null {
  const call = turn.dependents?.waitingCalls.first ?? firstUnnamedCall(turn);
  const waitingOn = call === undefined ? null : explain(state, call);
  return waitingOn && { ...waitingOn, position: null };
}

/** Whether all that is in the way is the work that submitted the turn, and that may be waiting for it. */
function isOnlyCaller(turn: LiveTurn, blockedBy: string[]): boolean {
  if (turn.kind !== "turn" || turn.parent !== null || turn.caller === null) return false;
  const callers = new Set<string>();
  for (let above: LiveTurn | null = turn.caller; above !== null; above = above.parent ?? above.caller)
    callers.add(above.id);
  return blockedBy.length > 0 && blockedBy.every((id) => callers.has(id));
}

function noteShown(lane: Lane, reason: WaitReason): void {
  lane.shownReason = lane.shownReason === undefined || lane.shownReason === reason ? reason : null;
}

/** The turns in line whose reason is no longer the one last read. It looks at each lane once. */
export function turnsWithNewReason(state: State): LiveTurn[] {
  const changed: LiveTurn[] = [];
  for (const lane of state.lanes.all.values()) {
    const { reason } = laneShortage(state, lane);
    if (lane.shownReason !== undefined && lane.shownReason !== reason)
      for (const turn of lane.turns) changed.push(turn);
    lane.shownReason = reason;
  }
  return changed;
}

/** How many wait, by reason and route. It looks at each lane once, and at no turn behind a lane's head. */
export function depthsOf(state: State): Depth[] {
  const depths = Array.from(state.ownDepths.values(), (depth) => ({ ...depth }));
  for (const lane of state.lanes.all.values()) {
    const { kind, resuming } = lane.head;
    if (resuming) continue;
    const { provider, model } = routeOf(lane.head);
    depths.push({ reason: laneShortage(state, lane).reason, provider, model, kind, count: lane.turns.size });
  }
  return depths;
}
