import {
  type CallOptions,
  type EventsQuery,
  type GateEvent,
  type Input,
  type OperationName,
  type Output,
  type Transport,
  TurngateError,
  withWholeTurns,
} from "@turngate/contracts";
import { pause, watchAbort } from "./abort.ts";
import { outsideTurns } from "./current-turn.ts";
import { type RetryPolicy, retry, retryFor, retryStream } from "./retry.ts";

export interface CallPolicy extends RetryPolicy, Pick<CallOptions, "hasFreshId" | "onWaiting"> {
  /** Cuts off a call that is under way. */
  abandon?: AbortSignal;
}

/** Bears any outage, and any wait, until `signal` aborts. */
export function until(signal: AbortSignal): CallPolicy {
  return { persists: () => !signal.aborted, abandon: signal };
}

export function closedError(): TurngateError {
  return new TurngateError("shutting_down", "This gate is closed: open or connect a new one");
}

/** A transport, with retries. A call that is not safe to repeat must be given `NO_RETRY`. */
export class Client {
  readonly transport: Transport;
  /** Retries for the gate's `reconnectMs`. */
  readonly bounded: RetryPolicy;
  readonly #closed = new AbortController();

  constructor(transport: Transport, reconnectMs: number) {
    this.transport = transport;
    this.bounded = retryFor(reconnectMs);
  }

  call<Name extends OperationName>(
    name: Name,
    input: Input<Name>,
    policy: CallPolicy = this.bounded,
  ): Promise<Output<Name>> {
    if (this.#closed.signal.aborted) return Promise.reject(closedError());
    const send = (): Promise<Output<Name>> => {
      const { abandon: signal, hasFreshId, onWaiting } = policy;
      signal?.throwIfAborted();
      return this.transport.call(name, input, { signal, hasFreshId, onWaiting });
    };
    // An embedded service does the work of many callers in the context of the one that woke it.
    return outsideTurns(() => retry(send, policy, this.#sleep));
  }

  /** Opens the stream again whenever it breaks, and throws once it has been down for `reconnectMs`. */
  events(query: EventsQuery, signal?: AbortSignal): AsyncIterable<GateEvent> {
    return {
      [Symbol.asyncIterator]: () => {
        const reader = new AbortController();
        const open = (): AsyncIterable<GateEvent> =>
          withWholeTurns(this.transport.stream("events", query, reader.signal));
        const items = this.#follow(open, reader, signal);
        return {
          next: () => outsideTurns(() => items.next()),
          // A generator's own `return` would queue behind a `next` that may never be answered.
          return: () => {
            outsideTurns(() => reader.abort());
            return items.return();
          },
        };
      },
    };
  }

  /** Ends every retry and stream, and refuses further calls. */
  close(): void {
    this.#closed.abort();
  }

  readonly #sleep = async (ms: number): Promise<void> => {
    await pause(ms, this.#closed.signal);
    if (this.#closed.signal.aborted) throw closedError();
  };

  async *#follow<Item>(
    open: () => AsyncIterable<Item>,
    reader: AbortController,
    signal: AbortSignal | undefined,
  ): AsyncGenerator<Item, void> {
    if (this.#closed.signal.aborted) throw closedError();
    if (signal?.aborted) return;
    const stop = (): void => reader.abort();
    const unwatch = [watchAbort(this.#closed.signal, stop), signal && watchAbort(signal, stop)];
    const persists = (outageMs: number): boolean => !reader.signal.aborted && this.bounded.persists(outageMs);
    try {
      for await (const item of retryStream(open, { persists }, (ms) => pause(ms, reader.signal))) {
        if (reader.signal.aborted) return;
        yield item;
      }
    } catch (error) {
      if (!reader.signal.aborted) throw error;
    } finally {
      for (const forget of unwatch) forget?.();
    }
  }
}
