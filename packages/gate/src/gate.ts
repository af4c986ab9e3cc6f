import {
  type Input,
  isJsonObject,
  newId,
  type OperationName,
  type Output,
  type Transport,
  type Turn,
  TurngateError,
  type TurnSpec,
} from "@turngate/contracts";
import { atMost } from "./abort.ts";
import { LeaseKeeper } from "./leases.ts";
import { closedError, Link, type Patience } from "./link.ts";
import { invalid } from "./options.ts";
import { perform } from "./running-turn.ts";
import { Tally } from "./tally.ts";
import { GIVE_UP_MS, Ticket } from "./ticket.ts";
import type { Gate, RunningTurn, RunOptions } from "./types.ts";

const DEFAULT_RECONNECT_MS = 30_000;
const NO_RETRY: Patience = { persists: () => false };

function checkRun(options: RunOptions, work: unknown): void {
  if (!isJsonObject(options)) throw invalid("options", "must be an object: call run({}, work)");
  if (typeof work !== "function") throw invalid("work", "must be a function: call run(options, work)");
  if (options.worker !== undefined) throw invalid("worker", "cannot be given to run: use submit for a worker's turn");
  if (options.signal !== undefined && !(options.signal instanceof AbortSignal)) {
    throw invalid("signal", "must be an AbortSignal");
  }
  if (options.onWait !== undefined && typeof options.onWait !== "function") {
    throw invalid("onWait", "must be a function");
  }
  if (options.onConnection !== undefined && typeof options.onConnection !== "function") {
    throw invalid("onConnection", "must be a function");
  }
}

/** A gate over any transport. `onClose` is called once, after the last call that the gate will make. */
export function createGate(
  transport: Transport,
  options: { onClose?: () => Promise<void>; reconnectMs?: number } = {},
): Gate {
  const link = new Link(transport, options.reconnectMs ?? DEFAULT_RECONNECT_MS);
  const tickets = new Map<string, Ticket>();
  const desk = { link, leases: new LeaseKeeper(), tickets };
  const runs = new Tally();
  const finishes = new Tally();
  let closed: Promise<void> | undefined;

  function call<Name extends OperationName>(
    name: Name,
    input: Input<Name>,
    patience?: Patience,
  ): Promise<Output<Name>> {
    return closed ? Promise.reject(closedError()) : link.call(name, input, patience);
  }

  async function submit(spec: TurnSpec = {}): Promise<Turn> {
    if (closed) throw closedError();
    if (!isJsonObject(spec)) throw invalid("spec", "must be an object");
    const freshId = spec.id === undefined;
    return (await link.call("submit", freshId ? { ...spec, id: newId() } : spec, link.bounded, freshId)).turn;
  }

  async function run<Result>(
    runOptions: RunOptions,
    work: (turn: RunningTurn) => Result | PromiseLike<Result>,
  ): Promise<Result> {
    if (closed) throw closedError();
    checkRun(runOptions, work);
    const { signal, onWait, onConnection, ...spec } = runOptions;
    const freshId = spec.id === undefined;
    const id = spec.id === undefined ? newId() : spec.id;
    if (tickets.has(id)) {
      throw new TurngateError("wrong_state", `Turn ${id} is already being run: use a new id`, { field: "id" });
    }
    spec.id = id;
    const ticket = new Ticket(desk, id, { signal, onWait, onConnection });
    tickets.set(id, ticket);
    runs.enter();
    try {
      return await perform(ticket, await ticket.acquire(spec, freshId), work, finishes);
    } finally {
      tickets.delete(id);
      runs.leave();
    }
  }

  async function shutDown(): Promise<void> {
    // Lets `closed` be set before any listener of a turn's signal can call the gate.
    await undefined;
    for (const ticket of tickets.values()) ticket.interrupt(closedError());
    await atMost(GIVE_UP_MS, runs.drained());
    await finishes.drained();
    desk.leases.close();
    link.sever();
    await options.onClose?.();
  }

  return {
    run,
    submit,
    get: (id) => call("get", { id }),
    list: (query = {}) => call("list", query),
    wait: (id, body) => call("wait", { ...body, id }),
    renew: (id, body) => call("renew", { ...body, id }),
    finish: (id, body) => {
      finishes.enter();
      return call("finish", { ...body, id }).finally(() => finishes.leave());
    },
    cancel: (id) => call("cancel", { id }),
    hold: (id) => call("hold", { id }),
    unhold: (id) => call("unhold", { id }),
    ready: (id) => call("ready", { id }),
    // A repeat of one that had landed would be refused, and so report a failure where there was none.
    startNow: (id) => call("startNow", { id }, NO_RETRY),
    forceStop: (id) => call("forceStop", { id }),
    status: () => call("status", {}),
    settings: () => call("settings", {}),
    updateSettings: (patch) => call("updateSettings", patch),
    events: (query = {}, { signal } = {}) => link.stream("events", query, signal),
    close: () => {
      closed ??= shutDown();
      return closed;
    },
  };
}
