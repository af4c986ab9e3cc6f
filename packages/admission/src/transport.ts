import type { CallOptions, Input, OperationName, Origin, Output, StreamName, Transport } from "@turngate/contracts";
import { decodeInput } from "@turngate/contracts/schemas";
import type { Core } from "./core.ts";
import { shuttingDown } from "./errors.ts";
import type { Context } from "./handler.ts";
import { HANDLERS } from "./operations.ts";
import { processesNamedBy } from "./origin.ts";

/** Validates calls and hands them to their handlers. `origin` is the server of a fleet that passed them on. */
export function transportOf(core: Core, origin?: Origin): Transport {
  function handle<Name extends OperationName>(
    name: Name,
    raw: Input<Name>,
    options?: CallOptions,
  ): Promise<Output<Name>> {
    const input = decodeInput(name, raw);
    const context: Context = {
      signal: options?.signal,
      hasFreshId: options?.hasFreshId,
      onWaiting: options?.onWaiting,
      operatedBy: options?.operatedBy,
      origin: origin?.host,
      process: origin?.process,
      line: origin?.line,
    };
    const named = origin === undefined ? processesNamedBy(core.machine, name, input) : undefined;
    if (named === undefined) return HANDLERS[name](core, input, context);
    return named.then((found) => HANDLERS[name](core, input, { ...context, ...found }));
  }

  return {
    // Not an async function, which would wrap each handler's promise in two more.
    call(name, raw, options) {
      try {
        return handle(name, raw, options);
      } catch (error) {
        return Promise.reject(error);
      }
    },

    // Not a generator, whose `return` would queue behind a read that may never end.
    stream: (name, raw, signal) => ({
      [Symbol.asyncIterator]: () => openStream(core, origin?.host ?? core.machine.name, name, raw, signal),
    }),
  };
}

function openStream<Name extends StreamName>(
  core: Core,
  host: string,
  name: Name,
  raw: Input<Name>,
  signal: AbortSignal | undefined,
): AsyncIterator<Output<Name>> {
  try {
    const input = decodeInput(name, raw);
    if (core.inbox.isClosed) throw shuttingDown();
    const feed =
      name === "attach"
        ? core.attachments.open(input as Input<"attach">, host, signal)
        : core.events.open(input as Input<"events">, signal);
    return feed as AsyncIterator<Output<Name>>;
  } catch (error) {
    return { next: () => Promise.reject(error) };
  }
}
