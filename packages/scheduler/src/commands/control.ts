import {
  type CancelBody,
  checkCachedParts,
  type EndReason,
  endReasonOf,
  type FinishBody,
  type Input,
  type ProcessIdentity,
  TurngateError,
} from "@turngate/contracts";
import { isSameProcess, watchHolder } from "../clocks/leases.ts";
import { eachInSlices, type Slices } from "../collections/slices.ts";
import { force, requestStop } from "../holders/stops.ts";
import { noteSuccess, settle } from "../quotas/charges.ts";
import { checkAttempt, wrongState } from "../state/errors.ts";
import type { LiveTurn } from "../state/model.ts";
import type { State } from "../state/state.ts";
import { isHolderAway, setFlag, update } from "../turns/indexes.ts";
import { end } from "../turns/lifecycle.ts";
import { countSpend, failExceeded } from "./spending.ts";

export function finish(state: State, turn: LiveTurn, body: Omit<Input<"finish">, "id">): void {
  const { outcome = "completed", usage, attempt, session } = body;
  checkCachedParts(usage);
  checkAttempt(turn, attempt);
  if (session !== undefined && (turn.progress.acknowledgedBy ?? session) !== session) {
    throw wrongState(turn, "another session works on it, and will finish it");
  }
  if (usage !== undefined) turn.progress.usage = usage;
  if (turn.isStarted && usage !== undefined) settle(state, turn, usage);
  if (turn.isStarted && outcome === "completed") noteSuccess(state, turn);
  const exceeded = usage === undefined ? [] : countSpend(state, turn);
  if (exceeded[0] === turn && turn.isStarted) failExceeded(state, exceeded.splice(0, 1));
  end(state, turn, outcome, reasonGiven(turn, body));
  failExceeded(state, exceeded);
}

/** The holder's own reason, unless the turn was stopped, which is then the cause. */
function reasonGiven(
  { progress }: LiveTurn,
  { outcome = "completed", code, message }: FinishBody,
): EndReason | undefined {
  const { stop, stopReason } = progress;
  const wasStopped = stopReason !== undefined || stop === "forced" || (stop !== undefined && outcome === "cancelled");
  if (wasStopped || (code === undefined && !message)) return undefined;
  const plain = endReasonOf({ ...progress, outcome, stop: undefined });
  return plain === null ? undefined : { code: code ?? plain.code, message: message || plain.message };
}

export function cancel(state: State, turn: LiveTurn, { ifWaiting }: CancelBody, reason?: EndReason): void {
  if (!turn.isStarted) end(state, turn, "cancelled", reason);
  else if (ifWaiting) throw wrongState(turn, "it has started, and was to be cancelled only if it waits");
  else requestStop(state, turn, reason);
}

/** Ends the turns that wait on a thread, and asks the started one to stop. Gives how many that changed. */
export function* cancelThread(state: State, { threadId }: Input<"cancelThread">): Slices<number> {
  const thread = state.threads.get(threadId);
  const turns = thread?.waiting().reverse() ?? [];
  if (thread?.occupant && thread.occupant.progress.stop === undefined) turns.push(thread.occupant);
  yield* eachInSlices(turns, (turn) => cancel(state, turn, {}));
  return turns.length;
}

export function forceStop(state: State, turn: LiveTurn, { operatedBy }: { operatedBy?: string }): void {
  if (!turn.isStarted) throw wrongState(turn, "only a started turn can be force-stopped; cancel it instead");
  force(state, turn, { operatedBy });
}

export function hold(state: State, turn: LiveTurn): void {
  if (turn.isStarted) throw wrongState(turn, "only a waiting turn can be held");
  setFlag(state, turn, "held", true);
}

/** Holds or releases the turns that wait on a thread now, and gives how many that changed. */
export function* setThreadHeld(state: State, threadId: string, isHeld: boolean): Slices<number> {
  const thread = state.threads.get(threadId);
  const turns = Array.from((isHeld ? thread?.queue : thread?.held) ?? []).sort((a, b) => a.seq - b.seq);
  yield* eachInSlices(turns, (turn) => setFlag(state, turn, "held", isHeld));
  return turns.length;
}

export function registerProcess(
  state: State,
  turn: LiveTurn,
  { attempt, process }: { attempt?: number; process?: ProcessIdentity | null },
): void {
  checkAttempt(turn, attempt);
  if (!process || isSameProcess(process, turn.progress.process)) return;
  turn.progress.process = process;
  if (turn.isStarted) state.host(turn.progress.host).measured.add(turn);
  state.journal.store(turn);
  watchHolder(state, turn);
}

/** Why the operator may not start this turn now, or `undefined` if they may. */
export function startNowObstacle(state: State, turn: LiveTurn): string | undefined {
  if (turn.progress.state !== "waiting") return "it is not waiting";
  if (turn.progress.preparing) return "it is still preparing; mark it ready first";
  if (turn.thread?.blockerOf(turn) !== undefined) return "its thread has a turn in progress or ahead of it";
  return isHolderAway(state, turn) ? "its holder is away" : undefined;
}

export function startNow(state: State, turn: LiveTurn, { operatedBy }: { operatedBy?: string }): void {
  const obstacle = startNowObstacle(state, turn);
  if (obstacle !== undefined) throw new TurngateError("wrong_state", `Turn ${turn.id} cannot start now: ${obstacle}`);
  update(state, turn, (progress) => {
    progress.startNow = true;
    progress.operatedBy = operatedBy;
    progress.held = undefined;
    progress.notBeforeMs = undefined;
  });
}
