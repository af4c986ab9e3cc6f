import type { BackoffBody, FinishBody, Turn } from "@turngate/contracts";
import type { Client } from "../client.ts";
import { hasCode, isOutage, NO_RETRY, type RetryPolicy } from "../retry.ts";
import { endedError, isEvicted, reasonOfFailure, stopError } from "../run/endings.ts";
import { finishStart, type HeldTurn, isGone, type Observers } from "../run/held-turn.ts";

/** One start that a worker was offered. It needs no lease: the worker's attachment stands for it. */
export class Assignment implements HeldTurn {
  readonly id: string;
  readonly attempt: number;
  readonly observers: Observers = {};
  isAcknowledged = false;
  hasProcess = false;
  /** The service announces the turn's own finish as a stop too, which is no reason to abort. */
  isReleased = false;
  onEvicted: HeldTurn["onEvicted"];
  readonly #client: Client;
  readonly #policy: RetryPolicy;
  readonly #requeues: boolean;
  readonly #controller = new AbortController();
  #isAbandoned = false;
  #isOverdue = false;

  constructor(client: Client, policy: RetryPolicy, offered: Turn) {
    this.#client = client;
    this.#policy = policy;
    this.id = offered.id;
    this.attempt = offered.attempt;
    this.#requeues = offered.ifLost === "requeue";
  }

  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  get interrupted(): boolean {
    return this.signal.aborted;
  }

  get isLost(): boolean {
    return hasCode(this.signal.reason, "lost");
  }

  /** Aborts the signal if the turn, as the service now shows it, should not be worked on. */
  learn(turn: Turn): void {
    if (this.isReleased) return;
    // A start that was undone may be offered again under this number, and the acknowledgement may yet win it.
    if (!this.isAcknowledged && turn.attempt < this.attempt) return;
    if (turn.stop !== null && turn.outcome !== "lost") this.#controller.abort(stopError(turn));
    else if (isGone(turn, this.attempt)) this.lose();
    if (isEvicted(turn)) this.onEvicted?.(endedError(turn));
  }

  lose(): void {
    if (this.isReleased) return;
    this.#controller.abort(endedError({ id: this.id, outcome: "lost" }));
  }

  /** The worker is going away, though nobody asked for this turn to stop. */
  abandon(reason: unknown): void {
    if (this.interrupted) return;
    this.#isAbandoned = true;
    this.#controller.abort(reason);
  }

  /** A drain's time is up. As after any timeout, the turn fails. */
  timeOut(reason: unknown): void {
    this.#isOverdue = true;
    this.abandon(reason);
  }

  /** A drain's grace is up. Only an operator may have the process killed, and a forced turn is never requeued. */
  async evict(): Promise<void> {
    if (this.hasProcess && !this.#requeues && !this.isLost && !this.isReleased) {
      await this.#client.call("forceStop", { id: this.id }, NO_RETRY).catch(() => undefined);
    }
    this.onEvicted?.(this.signal.reason);
  }

  async registerProcess(pid: number): Promise<void> {
    this.hasProcess = true;
    this.learn(await this.#client.call("renew", { id: this.id, attempt: this.attempt, pid }));
  }

  /** Returns the turn to waiting. If the service refuses, ends it failed and throws the refusal. */
  async backOff(body: BackoffBody): Promise<void> {
    this.isReleased = true;
    try {
      await this.#client.call("backoff", { ...body, id: this.id }, this.#policy);
    } catch (error) {
      // Either it had landed and the turn has started again, or the next attach settles it.
      if (hasCode(error, "stale_attempt") || isOutage(error)) return;
      await this.release({ outcome: "failed", usage: body.usage, ...reasonOfFailure(error) });
      throw error;
    }
  }

  async release(body: FinishBody, cooldown?: BackoffBody): Promise<Turn | undefined> {
    this.isReleased = true;
    // Left unfinished, it waits again when the instance next attaches, as it would after a crash.
    if (body.outcome === "cancelled" && this.#isAbandoned && this.#requeues) return undefined;
    // The service has taken the turn back. If it waits again, a finish would end that wait.
    if (this.isLost) return undefined;
    const outcome = this.#isOverdue && body.code === "shutdown" ? "failed" : body.outcome;
    return finishStart(this.#client, this, { ...body, outcome }, cooldown, this.#policy);
  }
}
