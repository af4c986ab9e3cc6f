import type { Turn } from "@turngate/contracts";
import { delegate, suspend } from "./delegation.ts";
import type { Desk, Holding } from "./holding.ts";
import type { DelegateOptions, RunningTurn, Work } from "./types.ts";

/** These are on the prototype, so that logging or copying a turn does not start the watch for a stop. */
class Controls {
  readonly #desk: Desk;
  readonly #holding: Holding;

  constructor(desk: Desk, holding: Holding) {
    this.#desk = desk;
    this.#holding = holding;
  }

  get signal(): AbortSignal {
    return this.#holding.signal;
  }

  get registerProcess(): RunningTurn["registerProcess"] {
    return (pid) => this.#holding.registerProcess(pid);
  }

  get delegate(): RunningTurn["delegate"] {
    const either = (options: DelegateOptions, work?: Work<unknown>): Promise<unknown> =>
      delegate(this.#desk, this.#holding, options, work);
    return either as RunningTurn["delegate"];
  }

  get suspend(): RunningTurn["suspend"] {
    return (options, wait) => suspend(this.#desk, this.#holding, options, wait);
  }
}

/** Does a held turn's work, and releases it with the outcome. */
export async function perform<Result>(desk: Desk, holding: Holding, turn: Turn, work: Work<Result>): Promise<Result> {
  let outcome: "completed" | "failed" | "cancelled" = "completed";
  try {
    return await work(Object.assign(new Controls(desk, holding), turn));
  } catch (error) {
    outcome = holding.interrupted ? "cancelled" : "failed";
    throw error;
  } finally {
    desk.finishes.enter();
    await holding.release(outcome);
    desk.finishes.leave();
  }
}
