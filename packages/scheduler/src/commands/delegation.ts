import { BOUNDS, type ResumeBody, type SuspendBody, TurngateError } from "@turngate/contracts";
import { checkWaitCanEnd } from "../deadlock.ts";
import { update } from "../indexes.ts";
import type { LiveTurn } from "../live-turn.ts";
import type { State } from "../state.ts";
import { checkAttempt, wrongState } from "./refusals.ts";

const DEFAULT_KEY = "default";

export function openSuspension(state: State, turn: LiveTurn, { key = DEFAULT_KEY, on, attempt }: SuspendBody): void {
  checkAttempt(turn, attempt);
  if (!turn.isStarted) throw wrongState(turn, "only a started turn can be suspended");
  const open = turn.progress.suspensions ?? [];
  if (open.some(([each]) => each === key)) return;
  if (open.length >= BOUNDS.suspendKeys) {
    const message = `key: turn ${turn.id} has ${BOUNDS.suspendKeys} suspensions open; resume some first`;
    throw new TurngateError("invalid_request", message, { field: "key" });
  }
  if (on !== undefined) checkWaitCanEnd(state, turn, state.turns.get(on), "on");
  update(state, turn, (progress) => {
    progress.state = "suspended";
    progress.suspensions = [...open, [key, on ?? null]];
  });
}

/** With its last wait closed, the turn counts on its host at once, and the pump gives it back its quota slots. */
export function closeSuspension(state: State, turn: LiveTurn, { key = DEFAULT_KEY, attempt }: ResumeBody): void {
  checkAttempt(turn, attempt);
  const open = turn.progress.suspensions ?? [];
  const rest = open.filter(([each]) => each !== key);
  if (rest.length === open.length) return;
  update(state, turn, (progress) => {
    progress.suspensions = rest.length === 0 ? undefined : rest;
  });
}
