import { BOUNDS, type EndCode, endReasons, type FinishBody, type Turn, TurngateError } from "@turngate/contracts";
import { hasCode } from "../retry.ts";

// Why a turn ended, in both directions: what a holder tells the service, and what it tells its caller.

type Reason = Pick<FinishBody, "code" | "message">;

const endCodes = new WeakMap<object, EndCode>();

/**
 * Work that throws this error ends its turn with `code` in place of `error`, and with the error's message.
 * For a command: `throw withEndCode("exit", new Error("It exited with status 3"))`.
 */
export function withEndCode<Thrown extends Error>(code: EndCode, error: Thrown): Thrown {
  endCodes.set(error, code);
  return error;
}

/** Anything can be thrown. The service would refuse the whole finish for a message that is too long. */
function textOf(thrown: unknown): string | undefined {
  try {
    const { message } = Object(thrown) as { message?: unknown };
    const text = typeof message === "string" && message !== "" ? message : String(thrown);
    const most = BOUNDS.messageLength;
    const characters = [...text.slice(0, 2 * most + 1).replace(/[\0\p{Cs}]/gu, "\uFFFD")];
    return characters.length > most ? `${characters.slice(0, most - 1).join("")}…` : characters.join("");
  } catch {
    return undefined;
  }
}

export function reasonOfFailure(thrown: unknown): Reason {
  return { code: endCodes.get(thrown as object) ?? "error", message: textOf(thrown) };
}

/** For any other abort, the service's own reason says as much. */
export function reasonOfAbort(reason: unknown): Reason {
  return hasCode(reason, "shutting_down") ? { code: "shutdown", message: "Its holder shut down" } : {};
}

/** An end that the holder finds by itself, such as a lost lease, has no reasons. */
type Stopped = Pick<Turn, "id" | "outcome"> & Partial<Pick<Turn, "endReason" | "stopReason">>;

function hasTimedOut({ stopReason }: Stopped): boolean {
  return stopReason?.code === "run_timeout" || stopReason?.code === "idle_timeout";
}

/** The error for a stop that fails the turn, whatever its work then returns or throws. */
export function failureOf(turn: Stopped, cause?: unknown): TurngateError | undefined {
  const { id, endReason, stopReason } = turn;
  const why = (endReason ?? stopReason)?.message;
  if (hasTimedOut(turn)) return new TurngateError("timed_out", `Turn ${id} timed out. ${why}`, { cause });
  const failed = `Turn ${id} failed. ${why}`;
  if ((stopReason ?? endReason)?.code === "budget_exceeded")
    return new TurngateError("budget_exceeded", failed, { cause });
  return stopReason?.code === "out_of_memory" ? new TurngateError("out_of_memory", failed, { cause }) : undefined;
}

/** The service has ended the turn, and waits for its work no longer. */
export function isEvicted(turn: Turn): boolean {
  return (
    turn.state === "ended" &&
    (turn.stop === "forced" || hasTimedOut(turn) || turn.stopReason?.code === "budget_exceeded")
  );
}

export function endedError(turn: Stopped): TurngateError {
  const { id, outcome, endReason } = turn;
  const why = endReason ? `. ${endReason.message}` : undefined;
  const failure = failureOf(turn);
  if (failure) return failure;
  switch (outcome) {
    case "cancelled":
      return new TurngateError("cancelled", `Turn ${id} was cancelled${why ?? ""}`);
    case "expired":
      return new TurngateError("expired", `Turn ${id} expired. ${endReasons.waitTimeout().message}`);
    case "lost":
      return new TurngateError("lost", `Turn ${id} was lost${why ?? ": the service no longer holds its place"}`);
    default:
      return new TurngateError("wrong_state", `Turn ${id} has already ended ${outcome}: use a new id${why ?? ""}`);
  }
}

export function stopError(turn: Stopped): TurngateError {
  return failureOf(turn) ?? new TurngateError("cancelled", `Turn ${turn.id} was asked to stop`);
}
