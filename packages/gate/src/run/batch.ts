import { BOUNDS, isJsonObject, TurngateError } from "@turngate/contracts";
import { pause, watchAbort } from "../abort.ts";
import { closedError } from "../client.ts";
import { checkObservers, checkOptions, invalid } from "../options.ts";
import type { Gate } from "../types.ts";
import type { BatchOptions, BatchResult, BatchWork, RunningTurn, RunOptions } from "../work-types.ts";
import { checkMaxAttempts, isRetryOf, mayTryAgain } from "./attempts.ts";

const DEFAULT_WINDOW = 128;

export type Inputs<Item> = Iterable<Item> | AsyncIterable<Item>;

export function checkBatch<Item, Result>(inputs: unknown, options: BatchOptions<Item, Result>, work: unknown): void {
  if (typeof inputs !== "object" || inputs === null || !(Symbol.iterator in inputs || Symbol.asyncIterator in inputs)) {
    throw invalid("inputs", "must be an array, an iterable or an async iterable");
  }
  if (!isJsonObject(options as unknown)) throw invalid("options", "must be an object: call batch(inputs, {}, work)");
  if (typeof work !== "function") throw invalid("work", "must be a function: call batch(inputs, options, work)");
  if ("id" in options && options.id !== undefined) throw invalid("id", "cannot be shared: give each item's in spec");
  const { signal, onWait, onConnection, concurrency, window, stopOnError, collect, spec, onResult } = options;
  checkObservers({ signal, onWait, onConnection });
  checkMaxAttempts(options.maxAttempts);
  const most = BOUNDS.childrenPerTurn;
  const isCount = (value: unknown): boolean => Number.isInteger(value) && Number(value) >= 1 && Number(value) <= most;
  const isSwitch = (value: unknown): boolean => typeof value === "boolean";
  const isFunction = (value: unknown): boolean => typeof value === "function";
  checkOptions(
    { concurrency, window, stopOnError, collect, spec, onResult },
    {
      concurrency: [isCount, `a whole number from 1 to ${most}`],
      window: [isCount, `a whole number from 1 to ${most}`],
      stopOnError: [isSwitch, "true or false"],
      collect: [isSwitch, "true or false"],
      spec: [isFunction, "a function"],
      onResult: [isFunction, "a function"],
    },
  );
}

/** Runs a turn for each input. `closing` aborts when the gate closes. */
export async function runBatch<Item, Result>(
  run: Gate["run"],
  closing: AbortSignal,
  inputs: Inputs<Item>,
  options: BatchOptions<Item, Result>,
  work: BatchWork<Item, Result>,
): Promise<BatchResult<Item, Result>[]> {
  checkBatch(inputs, options, work);
  const { concurrency, window, stopOnError, collect = true, spec, onResult, onWait, signal, ...shared } = options;
  // An item past `concurrency` is not submitted, or it would be given a slot that it could not use.
  const limit = Math.min(concurrency ?? Infinity, window ?? concurrency ?? DEFAULT_WINDOW);
  const results: BatchResult<Item, Result>[] = [];
  const live = new Set<{ controller: AbortController; started: boolean }>();
  let stopped = false;
  let fatal: { reason: unknown } | undefined;
  let wake = (): void => undefined;

  const change = (): Promise<void> => new Promise((resolve) => (wake = resolve));

  function stop(): void {
    if (stopped) return;
    stopped = true;
    const reason = new TurngateError("cancelled", "The batch stopped before this item started");
    for (const { controller, started } of live) if (!started) controller.abort(reason);
    wake();
  }

  function fail(reason: unknown): void {
    fatal ??= { reason };
    stop();
  }

  function abort(reason: unknown): void {
    for (const { controller } of live) controller.abort(reason);
    fail(reason);
  }

  function optionsFor(input: Item, index: number): RunOptions {
    const own = Object.entries(spec?.(input, index) ?? {}).filter(([, value]) => value !== undefined);
    const merged: RunOptions = { ...shared, ...Object.fromEntries(own) };
    // Work inside this process has no process to measure, and would be charged a whole agent's default size.
    const isInProcess = merged.profile === undefined && merged.kind !== "tool" && !merged.isCommand;
    if (isInProcess) merged.memoryBytes ??= 0;
    return { ...merged, onWait: onWait && ((waitingOn) => onWait(waitingOn, input, index)) };
  }

  async function runItem(input: Item, index: number): Promise<void> {
    const item = { controller: new AbortController(), started: false };
    live.add(item);
    const perform = async (turn: RunningTurn): Promise<Result> => {
      item.started = true;
      try {
        return await work(input, turn, index);
      } catch (error) {
        const goesOn = isRetryOf(error, turn.id) && mayTryAgain(turn, error, options.maxAttempts);
        // Before the slot is given back, or the next item would start in it.
        if (stopOnError && !goesOn) stop();
        throw error;
      }
    };
    let result: BatchResult<Item, Result>;
    try {
      const value = await run({ ...optionsFor(input, index), signal: item.controller.signal }, perform);
      result = { status: "fulfilled", value, index, input };
    } catch (reason) {
      result = { status: "rejected", reason, index, input };
      if (stopOnError) stop();
      // A refusal may need no I/O, and an endless run of them must not starve the timer that would abort it.
      if (!item.started) await pause(0);
    }
    if (collect) results[index] = result;
    try {
      await onResult?.(result);
    } catch (error) {
      fail(error);
    }
    live.delete(item);
    wake();
  }

  if (closing.aborted) throw closedError();
  signal?.throwIfAborted();
  const iterator = Symbol.asyncIterator in inputs ? inputs[Symbol.asyncIterator]() : inputs[Symbol.iterator]();
  const unwatchGate = watchAbort(closing, () => abort(closedError()));
  const unwatchCaller = signal && watchAbort(signal, () => abort(signal.reason));
  const source = { isPulling: false, isSpent: false, count: 0 };

  async function pull(): Promise<void> {
    source.isPulling = true;
    try {
      const next = await iterator.next();
      if (next.done) source.isSpent = true;
      else if (!stopped) void runItem(next.value, source.count++);
    } catch (error) {
      source.isSpent = true;
      if (!stopped) fail(error);
    }
    source.isPulling = false;
    wake();
  }

  const hasMore = (): boolean => !stopped && !source.isSpent;
  while (hasMore() || live.size > 0) {
    const changed = change();
    if (hasMore() && !source.isPulling && live.size < limit) void pull();
    await changed;
  }
  unwatchGate();
  unwatchCaller?.();
  if (!source.isSpent) {
    const closed = (async () => iterator.return?.())().catch(fail);
    // A generator closes only after the `next` that it is in, which may never end.
    if (!source.isPulling) await closed;
  }
  if (fatal) throw fatal.reason;
  return results;
}
