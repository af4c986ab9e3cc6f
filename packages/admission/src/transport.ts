import type { CallOptions, Input, OperationName, Origin, Output, StreamName, Transport } from "@turngate/contracts";
import { decodeInput } from "@turngate/contracts/schemas";
import { asTurngateError, type Command, shuttingDown } from "./command.ts";
import type { Core } from "./core.ts";
import { type Call, PLANNERS, type PlannedName } from "./operations.ts";
import { reporterOf } from "./report/reporter.ts";
import type { Wait } from "./waits.ts";

/** Lets the caller of an open wait walk away. The lease is refreshed by the next batch, at that batch's time. */
function abandonOnAbort(core: Core, wait: Wait, signal: AbortSignal, reject: (reason: unknown) => void): () => void {
  const abandon = (): void => {
    wait.isAbandoned = true;
    reject(signal.reason);
    core.inbox.offer({ isRepeatable: true, apply: ({ time }) => void core.waits.close(wait, time.nowMs) });
  };
  signal.addEventListener("abort", abandon, { once: true });
  return () => signal.removeEventListener("abort", abandon);
}

/** Validates calls and hands them to the loop, with no fiber for each: this is the path that every turn takes. */
export function transportOf(core: Core, origin?: Origin): Transport {
  const report = reporterOf(core);

  function send<Name extends OperationName>(name: Name, input: Input<Name>, call: Call): Promise<Output<Name>> {
    const reply =
      name === "report"
        ? report(input as Input<"report">, call.signal)
        : plan(name as PlannedName, input as Input<PlannedName>, call);
    return reply as Promise<Output<Name>>;
  }

  function plan<Name extends PlannedName>(name: Name, input: Input<Name>, call: Call): Promise<Output<Name>> {
    return new Promise((resolve, reject) => {
      const command: Command = PLANNERS[name](input, core, call);
      command.resolve = resolve;
      command.reject = reject;
      if (name === "wait" && call.signal !== undefined) {
        call.signal.throwIfAborted();
        const release = abandonOnAbort(core, command as Wait, call.signal, reject);
        command.resolve = (output): void => {
          release();
          resolve(output as Output<Name>);
        };
        command.reject = (error): void => {
          release();
          reject(error);
        };
      }
      core.inbox.offer(command);
    });
  }

  return {
    call<Name extends OperationName>(name: Name, raw: Input<Name>, options: CallOptions = {}): Promise<Output<Name>> {
      try {
        const input = decodeInput(name, raw);
        if (origin !== undefined)
          return send(name, input, { ...options, origin: origin.host, process: origin.process });
        const pid = name === "renew" ? (input as Input<"renew">).pid : undefined;
        if (pid === undefined) return send(name, input, options);
        return core.machine.processes.identify(pid).then(
          (process) => send(name, input, { ...options, process }),
          (cause) => Promise.reject(asTurngateError(cause)),
        );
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
        ? core.workers.open(input as Input<"attach">, host, signal)
        : core.events.open(input as Input<"events">, signal);
    return feed as AsyncIterator<Output<Name>>;
  } catch (error) {
    return { next: () => Promise.reject(error) };
  }
}
