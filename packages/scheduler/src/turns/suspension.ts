import { BOUNDS, type ResumeBody, type SuspendBody } from "@turngate/contracts";
import { leaseOf, watchHolder } from "../clocks/leases.ts";
import { checkWaitCanEnd } from "../limits/deadlock.ts";
import { checkAttempt, invalid, wrongState } from "../state/errors.ts";
import type { LiveTurn } from "../state/model.ts";
import type { State } from "../state/state.ts";
import { update } from "./indexes.ts";

const DEFAULT_KEY = "default";

export function openSuspension(state: State, turn: LiveTurn, body: SuspendBody): void {
  const { key = DEFAULT_KEY, on, attempt, leaseMs } = body;
  checkAttempt(turn, attempt);
  if (!turn.isStarted) throw wrongState(turn, "only a started turn can be suspended");
  const open = turn.progress.suspensions ?? [];
  leaseOf(state, turn).suspensions?.delete(key);
  if (open.some(([each]) => each === key)) {
    watchHolder(state, turn);
    return;
  }
  if (open.length >= BOUNDS.suspendKeys) {
    throw invalid("key", `turn ${turn.id} has ${BOUNDS.suspendKeys} suspensions open; resume some first`);
  }
  if (on !== undefined) checkWaitCanEnd(state, turn, state.turns.get(on), "on");
  update(state, turn, (progress) => {
    progress.state = "suspended";
    progress.suspensions = [...open, leaseMs === undefined ? [key, on ?? null] : [key, on ?? null, leaseMs]];
  });
}

/** With its last wait closed, the turn counts on its host at once, and the pump gives it back its quota slots. */
export function closeSuspension(state: State, turn: LiveTurn, { key = DEFAULT_KEY, attempt }: ResumeBody): void {
  checkAttempt(turn, attempt);
  const open = turn.progress.suspensions ?? [];
  const rest = open.filter(([each]) => each !== key);
  if (rest.length === open.length) return;
  leaseOf(state, turn).suspensions?.delete(key);
  update(state, turn, (progress) => {
    progress.suspensions = rest.length === 0 ? undefined : rest;
  });
}
