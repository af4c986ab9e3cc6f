import {
  BOUNDS,
  type CallOptions,
  hasPrecondition,
  type Input,
  newId,
  type OperationName,
  type Output,
  type Precondition,
  type StreamName,
  type Transport,
  TurngateError,
} from "@turngate/contracts";
import { hasCode, retry, retryFor, retryStream } from "@turngate/gate";
import { type CurrentRoute, noLeader } from "./route.ts";

/** Longer than a takeover from a frozen leader, and shorter than the libraries' own timeout. */
const TAKEOVER = { ...retryFor(10_000), longestRetryMs: 200, isRetryable: isLeaderAway };
const HELD_MS = 1000;

const shuttingDown = (): TurngateError =>
  new TurngateError("shutting_down", "This server is shutting down; try again once it is back");

/** A leader that is only short of descriptors is there, and its refusal goes to the caller, who backs off. */
function isLeaderAway(error: unknown): boolean {
  return hasCode(error, "storage_failed", "shutting_down");
}

/** Whether a call that may have landed can be sent again. */
function isRepeatable(name: OperationName, input: unknown): boolean {
  if (hasPrecondition(input as Precondition)) return false;
  return name === "backoff" ? (input as Input<"backoff">).attempt !== undefined : name !== "startNow";
}

/** Carries each call to whoever leads, and holds it through a change of leader. */
export function relay(current: CurrentRoute): Transport {
  function leader(): Transport {
    if (current.route === undefined) throw noLeader();
    return current.route.transport;
  }

  async function sleep(ms: number, signal: AbortSignal | undefined): Promise<void> {
    if (current.isClosed) throw shuttingDown();
    await current.pause(ms);
    signal?.throwIfAborted();
  }

  /** An outage of the leader is not this server's own, and must not send its callers looking for another. */
  function explain(error: unknown): unknown {
    if (current.isClosed) return shuttingDown();
    return hasCode(error, "shutting_down") ? noLeader() : error;
  }

  async function send<Name extends OperationName>(
    name: Name,
    input: Input<Name>,
    options: CallOptions = {},
  ): Promise<Output<Name>> {
    let timesSent = 0;
    let outageAtMs: number | undefined;
    const attempt = async (): Promise<Output<Name>> => {
      const transport = leader();
      const sentAtMs = performance.now();
      timesSent++;
      return transport.call(name, input, options).finally(() => {
        // A wait that one leader has held for a while meets a new outage, and not the rest of the last.
        // One that outlasted every wait was never answered at all.
        const heldMs = performance.now() - sentAtMs;
        if (name === "wait" && heldMs >= HELD_MS && heldMs <= BOUNDS.waitCallMs) outageAtMs = undefined;
      });
    };
    const persists = (): boolean => {
      outageAtMs ??= performance.now();
      return (timesSent === 0 || isRepeatable(name, input)) && TAKEOVER.persists(performance.now() - outageAtMs);
    };
    const output = await retry(attempt, { ...TAKEOVER, persists }, (ms) => sleep(ms, options.signal)).catch((error) => {
      throw explain(error);
    });
    // The caller sent it once, and would take the turn that its first copy made for somebody else's.
    if (timesSent > 1 && name === "submitAll") return { ...output, repeated: [] };
    return timesSent > 1 && name === "submit" ? { ...output, created: true } : output;
  }

  return {
    call<Name extends OperationName>(name: Name, input: Input<Name>, options?: CallOptions) {
      // With an id of its own, a submit that is sent twice makes one turn.
      const needsId = name === "submit" && ((input as Input<"submit">).id ?? null) === null;
      return send(name, needsId ? { ...input, id: newId() } : input, options);
    },

    // Events go on with a new snapshot. A worker must attach again itself, since only it knows what it still runs.
    async *stream<Name extends StreamName>(name: Name, input: Input<Name>, signal?: AbortSignal) {
      let hasBegun = false;
      const isOver = (): boolean => signal?.aborted || (hasBegun && (name !== "events" || current.isClosed));
      const policy = { ...TAKEOVER, isRetryable: (error: unknown) => !isOver() && isLeaderAway(error) };
      const open = (): AsyncIterable<Output<Name>> => leader().stream(name, input, signal);
      try {
        for await (const item of retryStream(open, policy, (ms) => sleep(ms, signal))) {
          hasBegun = true;
          yield item;
        }
      } catch (error) {
        if (!isOver()) throw explain(error);
      }
    },
  };
}
