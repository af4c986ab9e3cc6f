import { isJsonObject, newId, type Turn } from "@turngate/contracts";
import { eitherSignal } from "../abort.ts";
import { type CallPolicy, type Client, until } from "../client.ts";
import { checkObservers, checkOptions, invalid } from "../options.ts";
import { isOutage } from "../retry.ts";
import { traceToJoin } from "../trace-context.ts";
import type {
  BatchOptions,
  BatchResult,
  BatchWork,
  DelegateOptions,
  RunOptions,
  SuspendOptions,
  Work,
} from "../work-types.ts";
import { checkBatch, type Inputs, runBatch } from "./batch.ts";
import { type GateContext, GIVE_UP_MS, type HeldTurn } from "./held-turn.ts";
import { quietly, reportChanges, reportConnection } from "./observers.ts";
import { untilResumed } from "./resumption.ts";
import { alsoToParent } from "./slotless.ts";

/** The service wakes a wait for a new reason, but not for a new position or message. */
const POLL_MS = 2000;

type Listener<Value> = ((value: Value) => void) | undefined;

function both<Value>(first: Listener<Value>, second: Listener<Value>): Listener<Value> {
  if (first === undefined || second === undefined || first === second) return first ?? second;
  return (value) => {
    first(value);
    second(value);
  };
}

function checkNoParent(options: object, method: string): void {
  for (const field of ["parentId", "blocksParent"] as const) {
    if ((options as RunOptions)[field] !== undefined) throw invalid(field, `is set by ${method}: leave it out`);
  }
}

function checkDelegate(options: DelegateOptions, work: unknown): void {
  if (!isJsonObject(options)) throw invalid("options", "must be an object: call delegate({}, work)");
  checkNoParent(options, "delegate");
  if (options.worker === undefined && typeof work !== "function") {
    throw invalid("work", "must be a function, unless options name a worker");
  }
  if (options.worker !== undefined && work !== undefined) {
    throw invalid("worker", "cannot be given with a function: leave one of them out");
  }
  checkObservers(options);
}

async function untilEnded(client: Client, from: Turn, policy: CallPolicy, report: RunOptions["onWait"]): Promise<Turn> {
  let turn = from;
  for (;;) {
    const waitingOn = turn.state === "waiting" ? turn.waitingOn : null;
    report?.(waitingOn);
    if (turn.state === "ended") return turn;
    const news = report && { timeoutMs: POLL_MS, knownReason: waitingOn?.reason };
    turn = await client.call("wait", { id: turn.id, until: "end", ...news }, policy);
  }
}

/** Submits a child for a worker, and follows it to its end. */
async function handOver(
  { client }: GateContext,
  parent: HeldTurn,
  { signal, onWait, onConnection, traceparent, ...spec }: RunOptions & { signal: AbortSignal },
): Promise<Turn> {
  signal.throwIfAborted();
  const id = spec.id === undefined ? newId() : spec.id;
  const report = onWait && reportChanges(onWait);
  const policy = { persists: () => !signal.aborted, onConnection: onConnection && reportConnection(onConnection) };
  let placed = false;
  try {
    // The submit is never abandoned, so that a cancel cannot overtake it.
    const { turn } = await client.call("submit", { ...spec, id, traceparent: traceToJoin(traceparent) }, policy);
    placed = true;
    return await untilEnded(client, turn, { ...policy, abandon: signal }, report);
  } catch (error) {
    if (placed || isOutage(error)) await recall(client, parent, id);
    quietly(() => report?.(null));
    throw signal.aborted ? signal.reason : error;
  }
}

/** A started child keeps its parent's slot until it ends, so a parent that means to go on waits for that. */
async function recall(client: Client, parent: HeldTurn, id: string): Promise<void> {
  try {
    const turn = await client.call("cancel", { id }, lasting(client, parent));
    await untilEnded(client, turn, until(parent.signal), undefined);
  } catch {
    // The child was never stored, or the parent is ending too.
  }
}

/** For a call that undoes something: it is tried while the turn means to go on, and briefly after. */
function lasting(client: Client, held: HeldTurn): CallPolicy {
  return { persists: (outageMs) => !held.interrupted || (outageMs < GIVE_UP_MS && client.bounded.persists(outageMs)) };
}

/** Runs a blocking child here, or has a worker run it, and returns only when the parent may go on. */
export async function delegate(
  context: GateContext,
  parent: HeldTurn,
  options: DelegateOptions,
  work: Work<unknown> | undefined,
): Promise<unknown> {
  checkDelegate(options, work);
  const { signal, release } = eitherSignal(parent.signal, options.signal);
  const child = {
    ...options,
    parentId: parent.id,
    blocksParent: true,
    signal,
    onWait: both(options.onWait, parent.observers.onWait),
  };
  try {
    return await (work ? context.run(child, work) : handOver(context, parent, child));
  } finally {
    release();
    await untilResumed(context.client, parent.id, until(parent.signal), parent.observers.onWait);
  }
}

/** Runs each input as a blocking child, and returns only when the parent may go on. */
export async function delegateAll<Item, Result>(
  context: GateContext,
  parent: HeldTurn,
  inputs: Inputs<Item>,
  options: BatchOptions<Item, Result>,
  work: BatchWork<Item, Result>,
): Promise<BatchResult<Item, Result>[]> {
  checkBatch(inputs, options, work);
  checkNoParent(options, "a turn's batch");
  const sequence = context.newSequence();
  const runChild = <Value>(item: RunOptions, itemWork: Work<Value>): Promise<Value> => {
    checkNoParent(item, "a turn's batch");
    const onWait = alsoToParent(parent, item.onWait);
    return context.run({ ...item, parentId: parent.id, blocksParent: true, onWait }, itemWork, sequence);
  };
  const { signal, release } = eitherSignal(parent.signal, options.signal);
  try {
    return await runBatch(runChild, context.closing, inputs, { ...options, signal }, work);
  } finally {
    release();
    await untilResumed(context.client, parent.id, until(parent.signal), parent.observers.onWait);
  }
}

/** Lends the turn's slots while `wait` lasts. */
export async function suspend<Result>(
  { client }: GateContext,
  held: HeldTurn,
  options: SuspendOptions,
  wait: () => Result | PromiseLike<Result>,
): Promise<Result> {
  const isText = (value: unknown): boolean => typeof value === "string";
  checkOptions(options, { key: [isText, "a string"], on: [isText, "the id of a turn"] });
  if (typeof wait !== "function") throw invalid("wait", "must be a function: call suspend(options, wait)");
  const { id, attempt, signal } = held;
  signal.throwIfAborted();
  // A key of its own, so that one of two overlapping waits cannot close the other.
  const { key = newId(), on } = options;
  let opened = false;
  try {
    await client.call("suspend", { id, attempt, key, on }, { persists: () => !signal.aborted }).catch((error) => {
      opened = isOutage(error);
      throw signal.aborted ? signal.reason : error;
    });
    opened = true;
    return await wait();
  } finally {
    if (opened) {
      // A refusal means that the turn is over, which its signal reports.
      await client.call("resume", { id, attempt, key }, lasting(client, held)).catch(() => undefined);
      await untilResumed(client, id, until(signal), held.observers.onWait);
    }
  }
}
