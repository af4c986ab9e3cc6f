import { type ErrorCode, type Precondition, TurngateError, type TurnRecord } from "@turngate/contracts";

/** An error whose message begins with the field at fault. */
export function fieldError(code: ErrorCode, field: string, problem: string): TurngateError {
  return new TurngateError(code, `${field}: ${problem}`, { field });
}

export function wrongState(turn: TurnRecord, rule: string): TurngateError {
  return new TurngateError("wrong_state", `Turn ${turn.id} is ${turn.progress.state}: ${rule}`);
}

/** A holder that has been replaced must not free or change what its successor holds. */
export function checkAttempt(turn: TurnRecord, attempt: number | undefined): void {
  if (attempt === undefined || attempt === turn.progress.attempt) return;
  const problem = `turn ${turn.id} is at attempt ${turn.progress.attempt}, not ${attempt}; read the turn again`;
  throw fieldError("stale_attempt", "attempt", problem);
}

/** An action that was chosen for a turn in one state must not land on it in another. */
export function checkPrecondition(turn: TurnRecord, { ifState, ifAttempt }: Precondition): void {
  const { state, attempt } = turn.progress;
  if (ifState !== undefined && ifState !== state) {
    throw wrongState(turn, `ifState expects it to be ${ifState}; read the turn again`);
  }
  if (ifAttempt !== undefined && ifAttempt !== attempt) {
    throw wrongState(turn, `it is at attempt ${attempt}, and ifAttempt expects ${ifAttempt}; read the turn again`);
  }
}

export const invalid = (field: string, problem: string): TurngateError => fieldError("invalid_request", field, problem);
