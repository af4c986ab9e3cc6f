import {
  DEFAULT_LEASE_MS,
  DEFAULT_SETTINGS,
  messageOf,
  newId,
  type SurvivingTurn,
  type Turn,
  TurngateError,
  type WorkerEvent,
  type WorkerSession,
} from "@turngate/contracts";
import { atMost, eitherSignal, pause } from "../abort.ts";
import { until } from "../client.ts";
import type { Leased } from "../leases.ts";
import { checkOptions, invalid } from "../options.ts";
import { hasCode, isOutage, NO_RETRY, type RetryPolicy, retryStream } from "../retry.ts";
import { checkMaxAttempts } from "../run/attempts.ts";
import { type GateContext, GIVE_UP_MS } from "../run/held-turn.ts";
import { quietly, reportConnection } from "../run/observers.ts";
import { LONGEST_TIMER_MS } from "../timers.ts";
import type { DrainOptions, Work, Worker, WorkOptions } from "../work-types.ts";
import { Assignments } from "./assignments.ts";

const DETACH_POLL_MS = 10;

type Attached = Extract<WorkerEvent, { type: "attached" }>;

export function checkWork(handler: unknown, options: WorkOptions): void {
  if (typeof handler !== "function") throw invalid("handler", "must be a function: call work(name, handler)");
  const isFunction = (value: unknown): boolean => typeof value === "function";
  checkOptions(options, {
    instance: [(value) => typeof value === "string", "a string"],
    stillRunning: [Array.isArray, "a list of turn ids"],
    leaseMs: [Number.isInteger, "a whole number of milliseconds"],
    maxAttempts: [(value) => typeof value === "number", "a number"],
    onLost: [isFunction, "a function"],
    onSurvivor: [isFunction, "a function"],
    onConnection: [isFunction, "a function"],
    onError: [isFunction, "a function"],
  });
  checkMaxAttempts(options.maxAttempts);
}

/** Keeps one session of a worker attached, from `work` until it is drained or closed. */
export class WorkerConnection implements Leased {
  readonly #context: GateContext;
  readonly #options: WorkOptions;
  readonly #session: WorkerSession;
  readonly #assignments: Assignments;
  /** The gate's open workers, this one included. */
  readonly #workers: Set<WorkerConnection>;
  readonly #life = new AbortController();
  /** Aborting it drops the present stream, and so makes for a new attach. */
  #stream = new AbortController();
  #instance: string | undefined;
  #isAttached = false;
  /** Resolves when the callbacks have dealt with every loss and survivor heard of so far. */
  #lossesReported: Promise<void> = Promise.resolve();
  #drained: Promise<void> | undefined;
  #closed: Promise<void> | undefined;

  constructor(
    context: GateContext,
    worker: string,
    handler: Work<unknown>,
    options: WorkOptions,
    workers: Set<WorkerConnection>,
  ) {
    this.#context = context;
    this.#options = options;
    this.#instance = options.instance;
    this.#session = { worker, session: newId() };
    this.#workers = workers.add(this);
    this.#assignments = new Assignments(
      context,
      this.#session.session,
      handler,
      (error, turn) => this.#fail(error, turn),
      options.maxAttempts,
    );
  }

  async start(): Promise<Worker> {
    try {
      const { instance, lost } = await new Promise<Attached>((resolve, reject) => {
        this.#stayAttached(resolve).catch(reject);
      });
      await this.#lossesReported;
      return { instance, lost: [...lost], drain: (options) => this.#drainWithin(options), close: () => this.close() };
    } catch (error) {
      const reason = this.#life.signal.reason ?? error;
      await this.close();
      throw reason;
    }
  }

  close(reason?: TurngateError): Promise<void> {
    this.#closed ??= this.#detach(reason ?? new TurngateError("shutting_down", "This worker is closed"));
    return this.#closed;
  }

  async renew(): Promise<void> {
    const stream = this.#stream;
    try {
      await this.#context.client.call("renewWorker", this.#session, {
        ...until(stream.signal),
        longestRetryMs: this.#leaseMs / 3,
      });
    } catch (error) {
      if (hasCode(error, "wrong_state")) stream.abort();
    }
  }

  get #leaseMs(): number {
    return this.#options.leaseMs ?? DEFAULT_LEASE_MS;
  }

  /** Ends only by throwing: when the first attach fails, or the worker closes. */
  async #stayAttached(onAttached: (event: Attached) => void): Promise<void> {
    const life = this.#life.signal;
    let everAttached = false;
    let refusal: string | undefined;
    const policy: RetryPolicy = {
      longestRetryMs: this.#leaseMs / 3,
      persists: (outageMs) => !life.aborted && (everAttached || this.#context.client.bounded.persists(outageMs)),
      isRetryable: (error) => {
        // A later attach is tried again whatever refused it, and each new refusal is reported once.
        if (!everAttached || life.aborted || isOutage(error)) return isOutage(error);
        if (refusal !== messageOf(error)) this.#fail(error);
        refusal = messageOf(error);
        return true;
      },
      onConnection: reportConnection((connected) => {
        if (!life.aborted) void this.#notify(() => this.#options.onConnection?.(connected));
      }),
    };
    const sleep = (ms: number): Promise<void> => pause(ms, life);
    for await (const event of retryStream(() => this.#attach(), policy, sleep)) {
      if (life.aborted) continue;
      this.#receive(event);
      if (event.type !== "attached") continue;
      everAttached = true;
      refusal = undefined;
      onAttached(event);
    }
  }

  async *#attach(): AsyncGenerator<WorkerEvent, void> {
    const { stillRunning = [], leaseMs, maxAttempts } = this.#options;
    const body = {
      ...this.#session,
      instance: this.#instance,
      stillRunning: [...new Set([...stillRunning, ...this.#assignments.ids])],
      draining: this.#drained !== undefined,
      leaseMs,
      maxAttempts: maxAttempts && Math.min(maxAttempts, Number.MAX_SAFE_INTEGER),
    };
    const stream = new AbortController();
    this.#stream = stream;
    try {
      for await (const event of this.#context.client.transport.stream("attach", body, stream.signal)) {
        if (stream.signal.aborted) return;
        yield event;
      }
    } finally {
      stream.abort();
      this.#isAttached = false;
      this.#context.leases.drop(this);
    }
  }

  #receive(event: WorkerEvent): void {
    if (event.type === "attached") this.#settleIn(event);
    else if (event.type === "stop") this.#assignments.learn(event.turn);
    else if (event.type === "lost") this.#reportLost(event.turn);
    else if (event.type !== "start") return;
    // A start that crossed the drain on its way is handed back by attaching again.
    else if (this.#drained && !event.duringDrain) this.#stream.abort();
    else this.#assignments.offer(event.turn, this.#lossesReported);
  }

  #settleIn({ instance, lost, unknown = [], survivors = [] }: Attached): void {
    this.#instance = instance;
    this.#isAttached = true;
    this.#context.leases.keep(this, this.#leaseMs);
    for (const turn of lost) this.#reportLost(turn);
    for (const id of unknown) this.#assignments.lose(id);
    for (const survivor of survivors) this.#reportSurvivor(survivor);
  }

  #reportSurvivor({ turn, pid }: SurvivingTurn): void {
    const adopt = async (work: Work<unknown>): Promise<boolean> => {
      if (typeof work !== "function") throw invalid("work", "must be a function: call adopt(work)");
      return this.#assignments.adopt(turn, work);
    };
    const complain = (): never => {
      const problem = `Turn ${turn.id} has no handler, and keeps its slot while its process ${pid} lives`;
      throw new TurngateError("wrong_state", `${problem}: end the process, or adopt the turn in onSurvivor`);
    };
    const { onSurvivor = complain } = this.#options;
    this.#lossesReported = this.#lossesReported.then(() => this.#notify(() => onSurvivor({ turn, pid, adopt }), turn));
  }

  #reportLost(turn: Turn): void {
    this.#assignments.learn(turn);
    this.#lossesReported = this.#lossesReported.then(() => this.#notify(() => this.#options.onLost?.(turn), turn));
  }

  async #drainWithin(options: DrainOptions = {}): Promise<void> {
    const isDuration = (value: unknown): boolean =>
      typeof value === "number" && value >= 0 && value <= LONGEST_TIMER_MS;
    checkOptions(options, { timeoutMs: [isDuration, `a number of milliseconds from 0 to ${LONGEST_TIMER_MS}`] });
    const drained = this.#drain();
    if (options.timeoutMs === undefined) return drained;
    const { client, timers } = this.#context;
    let graceMs = DEFAULT_SETTINGS.stopGraceMs;
    const asked = client.call("settings", {}, NO_RETRY).then(({ stopGraceMs = graceMs }) => (graceMs = stopGraceMs));
    await Promise.all([atMost(options.timeoutMs, drained, timers), atMost(GIVE_UP_MS, asked, timers)]);
    const reason = new TurngateError("shutting_down", "This worker's time to drain is up");
    for (const assignment of this.#assignments.open) assignment.timeOut(reason);
    await atMost(Math.min(graceMs, LONGEST_TIMER_MS), this.#untilIdle(this), timers);
    for (const assignment of this.#assignments.open) void assignment.evict();
    await atMost(GIVE_UP_MS, this.#untilIdle(this), timers);
    return this.close();
  }

  #drain(): Promise<void> {
    this.#drained ??= this.#finishStartedWork().then(() => this.close());
    return this.#drained;
  }

  /** Another draining worker's handlers may yet delegate to this one, so it stays until they are done too. */
  async #finishStartedWork(): Promise<void> {
    if (this.#life.signal.aborted) return;
    // If this fails the stream is broken, and the next attach says the same.
    this.#context.client.call("drainWorker", this.#session, NO_RETRY).catch(() => undefined);
    const isFinishing = (worker: WorkerConnection): boolean =>
      worker.#drained !== undefined && !worker.#life.signal.aborted && worker.#assignments.isBusy;
    await this.#untilIdle(this);
    while (!this.#life.signal.aborted) {
      const busy = [...this.#workers].find(isFinishing);
      if (busy === undefined) return;
      await this.#untilIdle(busy);
    }
  }

  /** Resolves when `worker` has no work, or when it or this one has closed. */
  async #untilIdle(worker: WorkerConnection): Promise<void> {
    const { signal, release } = eitherSignal(this.#life.signal, worker.#life.signal);
    await new Promise<void>((resolve) => {
      if (signal.aborted) resolve();
      signal.addEventListener("abort", () => resolve());
      void worker.#assignments.drained().then(resolve);
    });
    release();
  }

  async #detach(reason: TurngateError): Promise<void> {
    // Lets `#closed` be set before any listener of a turn's signal can close the worker again.
    await undefined;
    const detached = this.#isAttached ? this.#leave() : Promise.resolve();
    this.#life.abort(reason);
    this.#assignments.close(reason);
    await atMost(GIVE_UP_MS, detached);
    this.#stream.abort();
    this.#context.leases.drop(this);
    this.#workers.delete(this);
  }

  /** Says that the worker leaves on purpose, so that its turns use up no attempt, and then ends the stream. */
  async #leave(): Promise<void> {
    const { client } = this.#context;
    const endAt = performance.now() + GIVE_UP_MS;
    await client.call("drainWorker", { ...this.#session, closing: true }, NO_RETRY).catch(() => undefined);
    this.#stream.abort();
    // Until the service has seen the stream end, it would refuse this instance's successor. A refusal says that it has.
    for (; performance.now() < endAt; await pause(DETACH_POLL_MS)) {
      await client.call("renewWorker", this.#session, NO_RETRY);
    }
  }

  /** Calls one of the user's callbacks, and passes what it throws to `onError`. */
  async #notify(callback: () => unknown, turn?: Turn): Promise<void> {
    try {
      await callback();
    } catch (error) {
      this.#fail(error, turn);
    }
  }

  #fail(error: unknown, turn?: Turn): void {
    const { onError } = this.#options;
    if (onError !== undefined) quietly(() => onError(error, turn));
    else globalThis.process?.emitWarning(`Worker ${this.#session.worker}: ${messageOf(error)}`, "TurngateWarning");
  }
}
