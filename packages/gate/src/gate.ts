import {
  hasPrecondition,
  type Input,
  isJsonObject,
  type ListQuery,
  newId,
  type OperationName,
  type Output,
  type Precondition,
  type Transport,
  type Turn,
  TurngateError,
  type TurnSpec,
} from "@turngate/contracts";
import { atMost, eitherSignal } from "./abort.ts";
import { Client, closedError } from "./client.ts";
import { outsideTurns, turnOn } from "./current-turn.ts";
import { fetchOn } from "./fetch.ts";
import { LeaseRenewer } from "./leases.ts";
import { checkObservers, invalid } from "./options.ts";
import { NO_RETRY, type RetryPolicy } from "./retry.ts";
import { checkMaxAttempts } from "./run/attempts.ts";
import { runBatch } from "./run/batch.ts";
import { type GateContext, GIVE_UP_MS } from "./run/held-turn.ts";
import { reportConnection } from "./run/observers.ts";
import { untilResumed } from "./run/resumption.ts";
import { Again, perform } from "./run/running-turn.ts";
import { inOrder, type Sequence } from "./run/sequence.ts";
import { asKind } from "./run/slotless.ts";
import { Ticket } from "./run/ticket.ts";
import { systemTimers, type Timers } from "./timers.ts";
import { type SpanFinder, traceToJoin } from "./trace-context.ts";
import type { Gate } from "./types.ts";
import { WaitGroup } from "./wait-group.ts";
import type { RunOptions, Work, Worker, WorkOptions } from "./work-types.ts";
import { checkWork, WorkerConnection } from "./worker/worker.ts";

const DEFAULT_RECONNECT_MS = 30_000;

function checkRun(options: RunOptions, work: unknown): void {
  if (!isJsonObject(options)) throw invalid("options", "must be an object: call run({}, work)");
  if (typeof work !== "function") throw invalid("work", "must be a function: call run(options, work)");
  if (options.worker !== undefined) throw invalid("worker", "cannot be given to run: use submit for a worker's turn");
  checkObservers(options);
  checkMaxAttempts(options.maxAttempts);
}

interface GateOptions {
  /** Called once, after the last call that the gate will make. */
  onClose?: () => Promise<void>;
  reconnectMs?: number;
  /** Calls that are made together can reach the service in any order. */
  mayReorder?: boolean;
  timers?: Timers;
  /** Every id given to a run was made up for it, so no other gate can contend for its start. */
  hasFreshIds?: boolean;
  /** `false` is for work that never asks: on Node 20, tracking slows every promise of the process. */
  tracksCurrentTurn?: boolean;
  findSpan?: SpanFinder;
  /** What `fetch` labels accounts with. Default: a secret of this gate's own. */
  labelSecret?: () => string;
}

/** A gate over any transport. */
export function createGate(transport: Transport, options: GateOptions = {}): Gate {
  const client = new Client(transport, options.reconnectMs ?? DEFAULT_RECONNECT_MS);
  const { timers = systemTimers } = options;
  const tickets = new Map<string, Ticket>();
  const workers = new Set<WorkerConnection>();
  const closing = new AbortController();
  const runs = new WaitGroup();
  const finishes = new WaitGroup();
  const context: GateContext = {
    client,
    leases: new LeaseRenewer(timers),
    timers,
    tickets,
    runs,
    finishes,
    tracksCurrentTurn: options.tracksCurrentTurn ?? true,
    findSpan: options.findSpan,
    newSequence: () => (options.mayReorder ? inOrder(client) : undefined),
    closing: closing.signal,
    run: runTicket,
  };
  let closed: Promise<void> | undefined;

  function call<Name extends OperationName>(
    name: Name,
    input: Input<Name>,
    policy?: RetryPolicy,
  ): Promise<Output<Name>> {
    return closed ? Promise.reject(closedError()) : client.call(name, input, policy);
  }

  async function submit(spec: TurnSpec = {}): Promise<Turn> {
    if (closed) throw closedError();
    if (!isJsonObject(spec)) throw invalid("spec", "must be an object");
    const { id = newId(), traceparent }: TurnSpec = spec;
    return (await client.call("submit", { ...spec, id, traceparent: traceToJoin(traceparent) })).turn;
  }

  async function runTicket<Result>(runOptions: RunOptions, work: Work<Result>, sequence?: Sequence): Promise<Result> {
    if (closed) throw closedError();
    checkRun(runOptions, work);
    const { signal, onWait, onConnection, maxAttempts, traceparent, ...spec } = runOptions;
    const { id = newId() } = spec;
    const session = spec.id === undefined || options.hasFreshIds ? undefined : newId();
    if (tickets.has(id)) {
      throw new TurngateError("wrong_state", `Turn ${id} is already being run: use a new id`, { field: "id" });
    }
    spec.id = id;
    const trace = traceToJoin(traceparent);
    if (trace !== undefined) (spec as TurnSpec).traceparent = trace;
    const callerId = spec.parentId === undefined ? turnOn(context)?.id : undefined;
    if (callerId !== undefined) spec.callerId ??= callerId;
    const observers = { signal, onWait, onConnection: onConnection && reportConnection(onConnection) };
    let ticket = new Ticket(context, id, session, observers);
    tickets.set(id, ticket);
    runs.add();
    try {
      let turn = await ticket.acquire(spec, sequence);
      for (;;) {
        const result = await perform(context, ticket, turn, work, maxAttempts);
        if (!(result instanceof Again)) return result;
        // A ticket for each attempt, so that late news of one cannot abort the next.
        const previous = ticket;
        ticket = new Ticket(context, id, session, observers);
        tickets.set(id, ticket);
        turn = await ticket.succeed(previous, result.body);
      }
    } finally {
      tickets.delete(id);
      runs.done();
    }
  }

  /** Whoever runs a blocking child is its parent's work, which goes on as soon as this returns. */
  async function runChild<Result>(
    parentId: string,
    runOptions: RunOptions,
    work: Work<Result>,
    sequence?: Sequence,
  ): Promise<Result> {
    checkRun(runOptions, work);
    try {
      return await runTicket(runOptions, work, sequence);
    } finally {
      const { signal, release } = eitherSignal(closing.signal, runOptions.signal);
      await untilResumed(client, parentId, { ...client.bounded, abandon: signal }, runOptions.onWait);
      release();
    }
  }

  function run<Result>(runOptions: RunOptions, work: Work<Result>, sequence?: Sequence): Promise<Result> {
    const parentId = runOptions?.blocksParent ? runOptions.parentId : undefined;
    return parentId === undefined
      ? runTicket(runOptions, work, sequence)
      : runChild(parentId, runOptions, work, sequence);
  }

  const request: Gate["request"] = async (requestOptions, work) => run(asKind("request", requestOptions, work), work);

  async function startWorker(name: string, handler: Work<unknown>, workOptions: WorkOptions = {}): Promise<Worker> {
    if (closed) throw closedError();
    checkWork(handler, workOptions);
    const worker = new WorkerConnection(context, name, handler, workOptions, workers);
    return outsideTurns(() => worker.start());
  }

  async function shutDown(): Promise<void> {
    // Lets `closed` be set before any listener of a turn's signal can call the gate.
    await undefined;
    const detached = Promise.all([...workers].map((worker) => worker.close(closedError())));
    // Not a `shutting_down`, which a call would take for an outage and retry.
    closing.abort();
    for (const ticket of tickets.values()) ticket.interrupt(closedError());
    await Promise.all([detached, atMost(GIVE_UP_MS, runs.wait(), options.timers)]);
    await finishes.wait();
    context.leases.close();
    client.close();
    await options.onClose?.();
  }

  const policyFor = (body: Precondition | undefined): RetryPolicy | undefined =>
    hasPrecondition(body) ? NO_RETRY : undefined;

  return {
    run: (runOptions, work) => run(runOptions, work),
    request,
    fetch: fetchOn(context, request, options.labelSecret),
    tool: async (toolOptions, work) => run(asKind("tool", toolOptions, work), work),
    batch: (inputs, batchOptions, work) => {
      const sequence = context.newSequence();
      return runBatch((item, itemWork) => run(item, itemWork, sequence), closing.signal, inputs, batchOptions, work);
    },
    work: startWorker,
    submit,
    get: (id) => call("get", { id }),
    list: (query = {}) => call("list", (query?.after === null ? { ...query, after: undefined } : query) as ListQuery),
    wait: (id, body) => call("wait", { ...body, id }),
    renew: (id, body) => call("renew", { ...body, id }),
    finish: (id, body) => {
      finishes.add();
      return call("finish", { ...body, id }).finally(() => finishes.done());
    },
    // Without `attempt`, a repeat of one that had landed could take back the next start.
    backoff: (id, body) => call("backoff", { ...body, id }, body?.attempt === undefined ? NO_RETRY : undefined),
    cancel: (id, body) => call("cancel", { ...body, id }, policyFor(body)),
    update: (id, body) => call("update", { ...body, id }, policyFor(body)),
    move: (id, body) => call("move", { ...body, id }, policyFor(body)),
    touch: (id, body) => call("touch", { ...body, id }),
    cancelThread: (threadId) => call("cancelThread", { threadId }),
    hold: (id) => call("hold", { id }),
    unhold: (id) => call("unhold", { id }),
    ready: (id) => call("ready", { id }),
    suspend: (id, body) => call("suspend", { ...body, id }),
    resume: (id, body) => call("resume", { ...body, id }),
    holdThread: (threadId) => call("holdThread", { threadId }),
    unholdThread: (threadId) => call("unholdThread", { threadId }),
    // A repeat of one that had landed would be refused, and so report a failure where there was none.
    startNow: (id, body) => call("startNow", { ...body, id }, NO_RETRY),
    forceStop: (id, body) => call("forceStop", { ...body, id }, policyFor(body)),
    cooldowns: () => call("cooldowns", {}),
    setCooldown: (body) => call("setCooldown", body),
    clearCooldown: (scope) => call("clearCooldown", scope),
    clearPoolDebt: async (pool) => void (await call("clearPoolDebt", { pool })),
    forceStopThread: (threadId) => call("forceStopThread", { threadId }),
    clean: async (body) => (await call("clean", body)).pids,
    profiles: async () => (await call("profiles", {})).profiles,
    forgetProfile: async (name) => void (await call("forgetProfile", { name })),
    status: (query = {}) => call("status", query),
    timeline: (query = {}) => call("timeline", query),
    report: (query = {}) => call("report", query),
    settings: () => call("settings", {}),
    updateSettings: (patch) => call("updateSettings", patch),
    events: (query = {}, { signal } = {}) => client.events(query, signal),
    close: () => {
      closed ??= outsideTurns(shutDown);
      return closed;
    },
  };
}
