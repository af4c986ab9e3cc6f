import type { Turn } from "@turngate/contracts";
import { until } from "../client.ts";
import { hasCode, type RetryPolicy } from "../retry.ts";
import { type GateContext, GIVE_UP_MS, lacksSlot } from "../run/held-turn.ts";
import { Again, perform } from "../run/running-turn.ts";
import { WaitGroup } from "../wait-group.ts";
import type { Work } from "../work-types.ts";
import { Assignment } from "./assignment.ts";

/** The offers of one turn that are still being dealt with. */
interface Offers {
  open: Set<Assignment>;
  /** The highest attempt that was won. An undone start is offered again under the same number. */
  won: number;
  /** Its attempts are used up. The backoff that cooled its scope may have drawn one more offer before the finish. */
  isSpent?: boolean;
  acknowledged: Promise<unknown>;
  worked: Promise<unknown>;
}

/** Takes a worker's starts from offer to finish, and calls its handler at most once for each attempt. */
export class Assignments {
  readonly #context: GateContext;
  readonly #session: string;
  readonly #handler: Work<unknown>;
  readonly #onError: (error: unknown, turn: Turn) => void;
  readonly #maxAttempts: number | undefined;
  readonly #offers = new Map<string, Offers>();
  readonly #busy = new WaitGroup();
  #closedAt: number | undefined;
  readonly #whileOpen: RetryPolicy = { persists: () => this.#closedAt === undefined };
  readonly #untilJustAfterClose: RetryPolicy = {
    persists: () => this.#closedAt === undefined || performance.now() - this.#closedAt < GIVE_UP_MS,
  };

  constructor(
    context: GateContext,
    session: string,
    handler: Work<unknown>,
    onError: (error: unknown, turn: Turn) => void,
    maxAttempts: number | undefined,
  ) {
    this.#maxAttempts = maxAttempts;
    this.#context = context;
    this.#session = session;
    this.#handler = handler;
    this.#onError = onError;
  }

  /** Turns that are being acknowledged or worked on, or whose finish has not landed. */
  get ids(): Iterable<string> {
    return this.#offers.keys();
  }

  get open(): Assignment[] {
    return [...this.#offers.values()].flatMap(({ open }) => [...open]);
  }

  get isBusy(): boolean {
    return !this.#busy.isEmpty;
  }

  /** The start is not accepted before `ready` resolves. */
  offer(turn: Turn, ready: Promise<void>): void {
    void this.#take(turn, ready, undefined);
  }

  /** Resolves to whether the turn is now this worker's. */
  async adopt(turn: Turn, work: Work<unknown>): Promise<boolean> {
    return (await this.#take(turn, Promise.resolve(), work)) !== undefined;
  }

  #take(turn: Turn, ready: Promise<void>, adopter: Work<unknown> | undefined): Promise<Turn | undefined> {
    const offers = this.#offers.get(turn.id) ?? { open: new Set(), won: 0, acknowledged: ready, worked: ready };
    this.#offers.set(turn.id, offers);
    for (const earlier of offers.open) if (earlier.attempt < turn.attempt) earlier.lose();
    const assignment = new Assignment(this.#context.client, this.#untilJustAfterClose, turn);
    offers.open.add(assignment);
    this.#busy.add();
    this.#context.runs.add();
    // A start is accepted without waiting for the handler of a lost attempt, or the service would give up on it.
    const accepted = Promise.all([ready, offers.acknowledged]).then(() =>
      this.#acknowledge(offers, assignment, turn, adopter && true),
    );
    offers.acknowledged = accepted;
    offers.worked = Promise.all([accepted, offers.worked]).then(async ([started]) => {
      if (started && !offers.isSpent) await this.#work(offers, assignment, started, adopter);
      offers.open.delete(assignment);
      if (offers.open.size === 0) this.#offers.delete(turn.id);
      this.#context.runs.done();
      this.#busy.done();
    });
    return accepted;
  }

  learn(turn: Turn): void {
    for (const assignment of this.#offers.get(turn.id)?.open ?? []) assignment.learn(turn);
  }

  lose(id: string): void {
    for (const assignment of this.#offers.get(id)?.open ?? []) assignment.lose();
  }

  drained(): Promise<void> {
    return this.#busy.wait();
  }

  close(reason: unknown): void {
    this.#closedAt = performance.now();
    for (const assignment of this.open) assignment.abandon(reason);
  }

  async #acknowledge(
    offers: Offers,
    assignment: Assignment,
    offered: Turn,
    adopt: true | undefined,
  ): Promise<Turn | undefined> {
    const { id, attempt } = assignment;
    if (attempt <= offers.won || this.#closedAt !== undefined) return undefined;
    try {
      const turn = await this.#context.client.call(
        "acknowledge",
        { id, attempt, session: this.#session, adopt },
        this.#whileOpen,
      );
      offers.won = attempt;
      assignment.isAcknowledged = true;
      assignment.hasProcess = adopt ?? false;
      assignment.learn(turn);
      return { ...offered, ...turn };
    } catch (error) {
      const isTakenBack = hasCode(error, "wrong_state", "stale_attempt", "not_found");
      if (!isTakenBack && this.#closedAt === undefined) this.#onError(error, offered);
      return undefined;
    }
  }

  async #work(
    offers: Offers,
    assignment: Assignment,
    acknowledged: Turn,
    adopter: Work<unknown> | undefined,
  ): Promise<void> {
    let turn = acknowledged;
    try {
      // An adopted turn is at work already, even if it is suspended.
      while (!adopter && lacksSlot(turn) && !assignment.interrupted) {
        turn = await this.#context.client.call("wait", { id: turn.id }, until(assignment.signal));
        assignment.learn(turn);
      }
    } catch {
      assignment.lose();
    }
    // An adopter is called even after a stop, since only it can wind the process down.
    if (assignment.interrupted && !adopter) {
      // Work that a closing worker never began is left for the next attach to report or requeue.
      if (hasCode(assignment.signal.reason, "cancelled", "timed_out", "out_of_memory", "budget_exceeded"))
        await assignment.release({ outcome: "cancelled" });
      return;
    }
    try {
      const result = await perform(this.#context, assignment, turn, adopter ?? this.#handler, this.#maxAttempts);
      if (result instanceof Again) await assignment.backOff(result.body);
    } catch (error) {
      offers.isSpent = !assignment.isLost && hasCode(error, "attempts_exhausted");
      if (!assignment.interrupted) this.#onError(error, turn);
    }
  }
}
