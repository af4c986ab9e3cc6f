import {
  type BackoffBody,
  DEFAULT_LEASE_MS,
  DEFAULT_WAIT_CALL_MS,
  endReasons,
  type FinishBody,
  type Output,
  type Turn,
  TurngateError,
  type TurnSpec,
} from "@turngate/contracts";
import { atMost, watchAbort } from "../abort.ts";
import type { CallPolicy } from "../client.ts";
import type { Leased } from "../leases.ts";
import { hasCode, type RetryPolicy } from "../retry.ts";
import { LONGEST_TIMER_MS } from "../timers.ts";
import { endedError, isEvicted, reasonOfAbort, reasonOfFailure, stopError } from "./endings.ts";
import {
  finishStart,
  type GateContext,
  GIVE_UP_MS,
  type HeldTurn,
  isGone,
  lacksSlot,
  type Observers,
} from "./held-turn.ts";
import { quietly, reportChanges } from "./observers.ts";
import type { Sequence } from "./sequence.ts";

/** The service expires a wait. The holder does so itself only when this much later it has still heard nothing. */
const EXPIRY_GRACE_MS = 2000;
const SHORTEST_POLL_MS = 2000;
/** With many tickets the polls lengthen, to at most 500 a second between them. */
const POLL_MS_PER_TICKET = 2;
/** Work that is over sooner than this costs no call to watch for its eviction. */
const WATCH_AFTER_MS = 250;

/**
 * A holder's side of one attempt at a turn: `acquire` or `succeed`, then `release`.
 * It makes no controller, timer or listener before one is needed, since a gate may hold 100,000 tickets.
 */
export class Ticket implements HeldTurn, Leased, RetryPolicy {
  readonly id: string;
  /** Set when the caller chose the id, which other gates may then be running too. One session alone wins a start. */
  readonly session: string | undefined;
  readonly observers: Observers;
  readonly onConnection: Observers["onConnection"];
  attempt = 0;
  isLost = false;
  longestRetryMs = DEFAULT_LEASE_MS / 3;
  onEvicted: HeldTurn["onEvicted"];
  readonly #context: GateContext;
  #phase: "waiting" | "started" | "over" = "waiting";
  /** How the turn ends if this ticket gives up its place. Unset while the service has no turn that is its to end. */
  #outcomeIfAbandoned: FinishBody | undefined;
  /** The service has stored the turn, and will answer its submit only later. */
  #isInLine = false;
  /** Wakes `#giveUp`, which cannot wait for that answer, since its `finish` is what brings it. */
  #onInLine: (() => void) | undefined;
  #interruption: { reason: unknown } | undefined;
  #stopWaiting: ((reason: unknown) => void) | undefined;
  #controller: AbortController | undefined;
  #unwatchCaller: (() => void) | undefined;
  #cancelWatch: (() => void) | undefined;
  #isWatchingForStop = false;
  #isWatchingForEnd = false;
  #hasExpired = false;

  constructor(context: GateContext, id: string, session: string | undefined, observers: Observers) {
    this.#context = context;
    this.id = id;
    this.session = session;
    this.observers = observers;
    this.onConnection = observers.onConnection;
    const { signal } = observers;
    if (signal?.aborted) this.interrupt(signal.reason);
    else if (signal) this.#unwatchCaller = watchAbort(signal, () => this.interrupt(signal.reason));
  }

  get interrupted(): boolean {
    return this.#interruption !== undefined;
  }

  get isReleased(): boolean {
    return this.#phase === "over";
  }

  get signal(): AbortSignal {
    if (this.#controller === undefined) {
      this.#controller = new AbortController();
      if (this.#interruption) this.#controller.abort(this.#interruption.reason);
      else void this.#watchForStop();
    }
    return this.#controller.signal;
  }

  /** Ends the wait, or aborts the started turn's signal. The first reason stands. */
  interrupt(reason: unknown): void {
    if (this.#interruption || this.#phase === "over") return;
    this.#interruption = { reason };
    this.#stopWaiting?.(reason);
    this.#controller?.abort(reason);
  }

  /** Submits and waits. If it resolves, the lease is kept until `release`; if it rejects, the place is given up. */
  acquire(spec: TurnSpec, sequence?: Sequence): Promise<Turn> {
    return this.#untilStarted(this.#submit(spec, sequence), spec.waitTimeoutMs);
  }

  /** Takes over from the ticket of the attempt before, backs off, and waits as `acquire` does. */
  succeed(previous: Ticket, body: BackoffBody): Promise<Turn> {
    previous.#end();
    if (previous.#interruption) this.interrupt(previous.#interruption.reason);
    this.longestRetryMs = previous.longestRetryMs;
    this.#outcomeIfAbandoned = { outcome: "cancelled" };
    return this.#untilStarted(this.#backOff(body), undefined);
  }

  /** Gives the slot back. It never rejects: if the service cannot be told, the lease frees the slot. */
  release(body: FinishBody, cooldown?: BackoffBody): Promise<Turn | undefined> {
    this.#end();
    return finishStart(this.#context.client, this, body, cooldown, this.#bounded());
  }

  async renew(): Promise<void> {
    await this.#learnFrom(this.#context.client.call("renew", { id: this.id, attempt: this.attempt }, this));
  }

  async registerProcess(pid: number): Promise<void> {
    this.#learn(await this.#context.client.call("renew", { id: this.id, attempt: this.attempt, pid }, this.#bounded()));
  }

  persists(): boolean {
    return this.#phase !== "over";
  }

  get #isObserved(): boolean {
    return this.observers.onWait !== undefined || this.onConnection !== undefined;
  }

  #bounded(): RetryPolicy {
    return { persists: this.#context.client.bounded.persists, onConnection: this.onConnection };
  }

  #submit(spec: TurnSpec, sequence: Sequence | undefined): Promise<Turn> {
    if (this.#interruption) return Promise.reject(this.#interruption.reason);
    const persists = (): boolean => {
      // A submit that met an outage may have landed all the same.
      this.#outcomeIfAbandoned = { outcome: "cancelled" };
      policy.hasFreshId = false;
      return this.persists();
    };
    const onWaiting = (): void => {
      this.#outcomeIfAbandoned = { outcome: "cancelled" };
      this.#isInLine = true;
      this.#onInLine?.();
      policy.longestRetryMs = (spec.leaseMs ?? DEFAULT_LEASE_MS) / 3;
    };
    const policy: CallPolicy = {
      persists,
      onConnection: this.onConnection,
      hasFreshId: this.session === undefined,
      onWaiting: this.#isObserved ? undefined : onWaiting,
    };
    const submitted = sequence
      ? sequence(spec, policy, () => this.#throwIfInterrupted())
      : this.#context.client.call("submit", spec, policy);
    return submitted.then((reply) => this.#takePlace(reply));
  }

  #takePlace({ turn, created }: Output<"submit">): Turn {
    // A turn that was running before this ticket asked has a holder, who may not have acknowledged it.
    if (!created && !this.#outcomeIfAbandoned && (turn.state === "running" || turn.state === "suspended"))
      throw this.#taken();
    this.#outcomeIfAbandoned = { outcome: "cancelled" };
    this.longestRetryMs = turn.leaseMs / 3;
    return turn;
  }

  async #backOff(body: BackoffBody): Promise<Turn> {
    const { client } = this.#context;
    try {
      const turn = await client.call("backoff", { ...body, id: this.id }, this);
      if (turn.state !== "running") return turn;
    } catch (error) {
      // A repeat is stale when the first try landed and the next attempt has started since.
      if (!hasCode(error, "stale_attempt")) {
        this.#outcomeIfAbandoned = { outcome: this.interrupted ? "cancelled" : "failed", usage: body.usage };
        throw error;
      }
    }
    // A start is collected by a wait, so that the service knows that its holder was told.
    return client.call("wait", { id: this.id, timeoutMs: 0 }, this);
  }

  async #untilStarted(placed: Promise<Turn>, waitTimeoutMs: number | undefined): Promise<Turn> {
    const report = this.observers.onWait && reportChanges(this.observers.onWait);
    const cancelExpiry = this.#expireAfter(waitTimeoutMs);
    try {
      let turn = await this.#interruptibly(placed);
      while (lacksSlot(turn)) {
        if (turn.waitingOn) report?.(turn.waitingOn);
        this.#throwIfInterrupted();
        turn = await this.#interruptibly(this.#poll(turn));
      }
      if (turn.state === "ended") {
        this.#outcomeIfAbandoned = undefined;
        throw endedError(turn);
      }
      const latest = this.session ? await this.#interruptibly(this.#acknowledge(turn, this.session)) : turn;
      if (latest.stop !== null) throw endedError({ ...latest, outcome: "cancelled", endReason: latest.stopReason });
      report?.(null);
      this.#throwIfInterrupted();
      this.#phase = "started";
      this.attempt = turn.attempt;
      this.#context.leases.keep(this, turn.leaseMs);
      if (turn.runTimeoutMs || turn.idleTimeoutMs || turn.maxTokens) void this.#watchForStop();
      else this.#watchSoon();
      return turn;
    } catch (error) {
      this.#end();
      await atMost(GIVE_UP_MS, this.#giveUp(placed, error));
      quietly(() => report?.(null));
      const isForgotten = hasCode(error, "not_found") && (error as TurngateError).field !== "parentId";
      throw isForgotten && this.#outcomeIfAbandoned ? endedError({ id: this.id, outcome: "lost" }) : error;
    } finally {
      cancelExpiry?.();
    }
  }

  /** Claims a start. The loser leaves the turn alone, since the winner is working in it. */
  async #acknowledge({ id, attempt }: Turn, session: string): Promise<Turn> {
    try {
      return await this.#context.client.call("acknowledge", { id, attempt, session }, this);
    } catch (error) {
      if (!hasCode(error, "wrong_state", "stale_attempt")) throw error;
      this.#outcomeIfAbandoned = undefined;
      throw this.#taken();
    }
  }

  #taken(): TurngateError {
    return new TurngateError("wrong_state", `Turn ${this.id} has already started: use a new id`, { field: "id" });
  }

  #throwIfInterrupted(): void {
    if (this.#interruption) throw this.#interruption.reason;
  }

  /** An interrupted `wait` is left open: giving up the place is what ends it. */
  #interruptibly(pending: Promise<Turn>): Promise<Turn> {
    return new Promise((resolve, reject) => {
      this.#stopWaiting = reject;
      if (this.#interruption) reject(this.#interruption.reason);
      pending.then(resolve, reject);
    });
  }

  #expireAfter(waitTimeoutMs: unknown): (() => void) | undefined {
    if (typeof waitTimeoutMs !== "number" || !(waitTimeoutMs >= 0)) return undefined;
    if (waitTimeoutMs + EXPIRY_GRACE_MS > LONGEST_TIMER_MS) return undefined;
    const expire = (): void => {
      this.#hasExpired = !this.interrupted;
      this.interrupt(endedError({ id: this.id, outcome: "expired" }));
    };
    return this.#context.timers.setTimer(waitTimeoutMs + EXPIRY_GRACE_MS, expire);
  }

  #poll({ id, waitingOn }: Turn): Promise<Turn> {
    const { client, tickets } = this.#context;
    // A reply is the only sign that an outage is over, so the watcher of one needs short polls too.
    if (!this.#isObserved) return client.call("wait", { id }, this);
    // The service wakes a wait for a new reason, but not for a new position or message.
    const timeoutMs = Math.min(DEFAULT_WAIT_CALL_MS, Math.max(SHORTEST_POLL_MS, tickets.size * POLL_MS_PER_TICKET));
    return client.call("wait", { id, timeoutMs, knownReason: waitingOn?.reason }, this);
  }

  /** Follows the submit, so as not to overtake it. `finish`, unlike `cancel`, also frees a slot won meanwhile. */
  async #giveUp(placed: Promise<Turn>, cause: unknown): Promise<void> {
    await new Promise<unknown>((resolve) => {
      this.#onInLine = (): void => resolve(undefined);
      if (this.#isInLine) this.#onInLine();
      placed.then(resolve, resolve);
    });
    const { id, session } = this;
    if (this.#outcomeIfAbandoned)
      await this.#context.client.call("finish", { ...this.#outcomeIfAbandoned, ...this.#why(cause), id, session });
  }

  #why(cause: unknown): FinishBody {
    if (this.#hasExpired) return endReasons.waitTimeout();
    return this.#interruption ? reasonOfAbort(this.#interruption.reason) : reasonOfFailure(cause);
  }

  /** If a watch fails, renewals bring the same news more slowly. */
  async #watchForStop(): Promise<void> {
    if (this.#isWatchingForStop) return;
    this.#isWatchingForStop = true;
    while (!this.#interruption && (await this.#watch("stop")));
    this.#isWatchingForStop = false;
    await this.#watchForEnd();
  }

  /** Unlike the watch for a stop, this one does not keep the lease. */
  async #watchForEnd(): Promise<void> {
    if (this.#isWatchingForEnd || this.#isWatchingForStop) return;
    this.#isWatchingForEnd = true;
    const isAnswered = await this.#watch("end");
    this.#isWatchingForEnd = false;
    if (isAnswered && this.#phase === "started") this.#watchSoon();
  }

  #watchSoon(): void {
    this.#cancelWatch?.();
    this.#cancelWatch = this.#context.timers.setTimer(WATCH_AFTER_MS, () => void this.#watchForEnd());
  }

  /** Resolves to whether there is more to hear. */
  async #watch(until: "stop" | "end"): Promise<boolean> {
    if (this.#phase !== "started" || this.isLost) return false;
    return this.#learnFrom(this.#context.client.call("wait", { id: this.id, until }, this));
  }

  /** Resolves to whether the call was answered. */
  async #learnFrom(call: Promise<Turn>): Promise<boolean> {
    try {
      this.#learn(await call);
      return true;
    } catch (error) {
      if (hasCode(error, "not_found", "stale_attempt", "wrong_state")) this.#lose();
      return false;
    }
  }

  #learn(turn: Turn): void {
    if (this.#phase !== "started") return;
    if (turn.stop !== null) this.interrupt(stopError(turn));
    if (isGone(turn, this.attempt)) this.#lose();
    if (isEvicted(turn)) this.onEvicted?.(endedError(turn));
  }

  #lose(): void {
    if (this.#phase !== "started") return;
    this.isLost = true;
    this.#context.leases.drop(this);
    this.interrupt(endedError({ id: this.id, outcome: "lost" }));
  }

  #end(): void {
    this.#phase = "over";
    this.#unwatchCaller?.();
    this.#cancelWatch?.();
    this.#context.leases.drop(this);
    // V8 keeps what a long-lived map has held until its next full collection, and these would keep the whole run with it.
    this.#stopWaiting = this.#cancelWatch = this.onEvicted = undefined;
  }
}
