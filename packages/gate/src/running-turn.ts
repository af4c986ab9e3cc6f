import type { Turn } from "@turngate/contracts";
import type { Tally } from "./tally.ts";
import type { Ticket } from "./ticket.ts";
import type { RunningTurn } from "./types.ts";

/** `signal` is on the prototype, so that logging or copying a turn does not start the watch for a stop. */
class Controls {
  readonly #ticket: Ticket;

  constructor(ticket: Ticket) {
    this.#ticket = ticket;
  }

  get signal(): AbortSignal {
    return this.#ticket.signal;
  }

  get registerProcess(): (pid: number) => Promise<void> {
    return (pid) => this.#ticket.registerProcess(pid);
  }
}

/** Does a held ticket's work, and releases the ticket with the outcome. */
export async function perform<Result>(
  ticket: Ticket,
  turn: Turn,
  work: (turn: RunningTurn) => Result | PromiseLike<Result>,
  finishes: Tally,
): Promise<Result> {
  let outcome: "completed" | "failed" | "cancelled" = "completed";
  try {
    return await work(Object.assign(new Controls(ticket), turn));
  } catch (error) {
    outcome = ticket.interrupted ? "cancelled" : "failed";
    throw error;
  } finally {
    finishes.enter();
    await ticket.release(outcome);
    finishes.leave();
  }
}
