import {
  BOUNDS,
  type CallOptions,
  type Input,
  newId,
  type OperationName,
  type Output,
  type StreamName,
  type Transport,
  TurngateError,
} from "@turngate/contracts";
import { isOutage } from "@turngate/gate";
import { type CurrentRoute, noLeader } from "./route.ts";

/** Longer than a takeover from a frozen leader, and shorter than the libraries' own timeout. */
const PATIENCE_MS = 10_000;
const RETRY_MS = 200;
const HELD_MS = 1000;

/** Whether a call that may have landed can be sent again. */
function isRepeatable(name: OperationName, input: unknown): boolean {
  return name === "backoff" ? (input as Input<"backoff">).attempt !== undefined : name !== "startNow";
}

/** Carries each call to whoever leads, and holds it through a change of leader. */
export function relay(current: CurrentRoute): Transport {
  /** Gives a function that pauses before another try, or throws once the outage has lasted too long. */
  function patience(signal: AbortSignal | undefined): (error: unknown) => Promise<void> {
    let givesUpAtMs: number | undefined;
    return async (error) => {
      givesUpAtMs ??= performance.now() + PATIENCE_MS;
      if (current.isClosed)
        throw new TurngateError("shutting_down", "This server is shutting down; try again once it is back");
      if (!isOutage(error)) throw error;
      if (performance.now() > givesUpAtMs)
        throw (error as TurngateError).code === "storage_failed" ? error : noLeader();
      await current.pause(RETRY_MS);
      signal?.throwIfAborted();
    };
  }

  async function send<Name extends OperationName>(
    name: Name,
    input: Input<Name>,
    options: CallOptions = {},
  ): Promise<Output<Name>> {
    let endure = patience(options.signal);
    let mayHaveLanded = false;
    for (let tried = options; ; ) {
      const { route } = current;
      const sentAtMs = performance.now();
      try {
        if (route === undefined) throw noLeader();
        const output = await route.transport.call(name, input, tried);
        // The caller sent it once, and would take the turn that its first copy made for somebody else's.
        return name === "submit" && mayHaveLanded ? { ...output, created: true } : output;
      } catch (error) {
        if (route !== undefined && !isRepeatable(name, input)) throw error;
        mayHaveLanded ||= route !== undefined;
        tried = { ...options, freshId: false };
        // A wait that one leader has held for a while meets a new outage, and not the rest of the last.
        // One that outlasted every wait was never answered at all.
        const heldMs = performance.now() - sentAtMs;
        const wasHeld = name === "wait" && heldMs >= HELD_MS && heldMs <= BOUNDS.waitCallMs;
        if (wasHeld) endure = patience(options.signal);
        await endure(error);
      }
    }
  }

  /** With an id of its own, a submit that is sent twice makes one turn. */
  async function submit(spec: Input<"submit">, options: CallOptions | undefined): Promise<Output<"submit">> {
    if (spec.id !== undefined && spec.id !== null) return send("submit", spec, options);
    const { turn } = await send("submit", { ...spec, id: newId() }, { ...options, freshId: true });
    return { turn, created: true };
  }

  return {
    call: <Name extends OperationName>(name: Name, input: Input<Name>, options?: CallOptions) =>
      name === "submit"
        ? (submit(input as Input<"submit">, options) as Promise<Output<Name>>)
        : send(name, input, options),

    // Events go on with a new snapshot. A worker must attach again itself, since only it knows what it still runs.
    async *stream<Name extends StreamName>(name: Name, input: Input<Name>, signal?: AbortSignal) {
      let endure = patience(signal);
      while (!signal?.aborted && !current.isClosed) {
        let hasBegun = false;
        try {
          if (current.route === undefined) throw noLeader();
          for await (const item of current.route.transport.stream(name, input, signal)) {
            hasBegun = true;
            yield item;
          }
          throw noLeader();
        } catch (error) {
          if (signal?.aborted || (hasBegun && (name !== "events" || current.isClosed))) return;
          if (hasBegun) endure = patience(signal);
          await endure(error);
        }
      }
    },
  };
}
