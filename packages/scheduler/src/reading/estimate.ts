import { availableIn } from "../collections/bucket.ts";
import type { SortedList } from "../collections/sorted-list.ts";
import type { Shortage } from "../limits/limit.ts";
import type { LiveTurn } from "../state/model.ts";
import type { State } from "../state/state.ts";

/** The wait of a turn in line with so many before it in all: for the limit that it lacks, and at least for each rate. */
export function lineWaitMs(state: State, turn: LiveTurn, shortage: Shortage, before: number): number | undefined {
  // Among priorities or tenants the rank is not the order of starts, and the position is.
  const { isOneFlow, inLine: ofKind } = state.numbered[turn.kind];
  const aheadIn = (line: SortedList<LiveTurn>): number =>
    isOneFlow ? line.countBefore(turn) : Math.max(0, Math.min(line.size - 1, before));
  const { quota } = shortage;
  const ahead = quota ? aheadIn(quota.inLine) : turn.kind === "turn" ? aheadIn(ofKind) : before;
  let waitMs = shortage.waitMs?.(turn.resuming ? 0 : ahead);
  for (const { requestRate: rate, record, inLine } of turn.resuming ? [] : turn.quotas) {
    if (rate === undefined || waitMs === undefined) continue;
    const lacking = aheadIn(inLine) + 1 - availableIn(record.requests, rate, state.time.nowMs);
    waitMs = Math.max(waitMs, (lacking * 60_000) / rate.perMinute);
  }
  return waitMs;
}

/** The wait of a turn that has a reason of its own, where that reason ends by itself. */
export function ownWaitMs(state: State, turn: LiveTurn): number | undefined {
  if (turn.ownReason === "backoff") return (turn.progress.notBeforeMs ?? 0) - state.time.nowMs;
  const { thread } = turn;
  if (turn.ownReason !== "thread_order" || !thread?.occupant) return undefined;
  const { occupant } = thread;
  return occupant.host?.durations.untilFreedMs(thread.queue.countBefore(turn) + 1, [occupant], state.time.nowMs);
}
