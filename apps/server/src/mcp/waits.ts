import { createHash } from "node:crypto";
import { type Transport, type Turn, TurngateError } from "@turngate/contracts";
import { retry, retryFor } from "@turngate/gate";

/** With the time allowed for resuming, this stays under the 60 s after which MCP clients give up. */
export const MAX_WAIT_MS = 50_000;
const RESUME_POLICY = { ...retryFor(5000), longestRetryMs: 200 };
/** How long a suspension outlives a process that is killed while it waits, unless its turn's own lease is shorter. */
const LONGEST_LEASE_MS = 10_000;

interface WaitRequest {
  id: string;
  /** The turn that lends its slot. Without one, the wait only watches. */
  callerId: string | undefined;
  timeoutMs: number;
}

export interface WaitResult {
  turn: Turn;
  caller: Turn | null;
}

/** The same for every wait on one turn, so that taking a wait up again closes what a killed process left open. */
function keyFor(id: string): string {
  return `mcp:${createHash("sha256").update(id).digest("base64url")}`;
}

/** The open waits of one process. Each lends its caller's slot, and takes it back however the wait ends. */
export class ToolWaits {
  readonly #transport: Transport;
  readonly #closing = new AbortController();
  readonly #open = new Map<Promise<WaitResult>, () => void>();
  /** How many waits share each suspension. The last one out closes it. */
  readonly #sharers = new Map<string, number>();

  constructor(transport: Transport) {
    this.#transport = transport;
  }

  async wait(request: WaitRequest, signals: readonly AbortSignal[]): Promise<WaitResult> {
    // Not `AbortSignal.any`, which on Node 20 leaves something behind on a long-lived signal for each use.
    const over = new AbortController();
    const end = (): void => over.abort(this.#closing.signal.reason);
    for (const signal of signals) signal.addEventListener("abort", end);
    if (this.#closing.signal.aborted || signals.some((signal) => signal.aborted)) end();
    const result = this.#lendAndWait(request, over.signal);
    this.#open.set(result, end);
    try {
      return await result;
    } finally {
      this.#open.delete(result);
      for (const signal of signals) signal.removeEventListener("abort", end);
    }
  }

  /** Ends every wait, and resolves once their callers have been resumed. */
  async close(): Promise<void> {
    this.#closing.abort(new TurngateError("shutting_down", "The MCP server is closing: call again when it is back"));
    for (const end of this.#open.values()) end();
    await Promise.allSettled(this.#open.keys());
  }

  async #lendAndWait({ id, callerId, timeoutMs }: WaitRequest, signal: AbortSignal): Promise<WaitResult> {
    signal.throwIfAborted();
    const endsAtMs = performance.now() + timeoutMs;
    const leftMs = (): number => Math.max(0, Math.floor(endsAtMs - performance.now()));
    const waitFor = (awaited: string, until: "start" | "end", atMostMs: number = Infinity): Promise<Turn> =>
      this.#transport.call("wait", { id: awaited, until, timeoutMs: Math.min(leftMs(), atMostMs) }, { signal });
    if (callerId === undefined) return { turn: await waitFor(id, "end"), caller: null };

    const key = keyFor(id);
    const suspension = key + callerId;
    this.#share(suspension, 1);
    let turn: Turn;
    try {
      turn = await this.#transport.call("get", { id }, { signal });
      if (turn.state !== "ended") {
        const lender = await this.#transport.call("get", { id: callerId }, { signal });
        const lend = { id: callerId, key, on: id, leaseMs: Math.min(lender.leaseMs, LONGEST_LEASE_MS) };
        // Never cut short: an abandoned suspend could land after the resume that was meant to close it.
        const { attempt } = await this.#transport.call("suspend", lend);
        for (;;) {
          turn = await waitFor(id, "end", Math.floor(lend.leaseMs / 3));
          if (turn.state === "ended" || leftMs() === 0) break;
          // The renewal. If the caller's start is over, there is no slot left to lend, and the wait only watches.
          await this.#transport.call("suspend", { ...lend, attempt }).catch(() => undefined);
        }
      }
    } catch (cause) {
      // The first failure is the one that explains the call.
      await this.#takeBack(suspension, callerId, key).catch(() => undefined);
      throw cause;
    }
    let caller = await this.#takeBack(suspension, callerId, key);
    if (caller.state === "suspended") caller = await waitFor(callerId, "start");
    return { turn, caller };
  }

  #share(suspension: string, step: 1 | -1): void {
    const count = (this.#sharers.get(suspension) ?? 0) + step;
    if (count === 0) this.#sharers.delete(suspension);
    else this.#sharers.set(suspension, count);
  }

  /** Outlasts a short outage, since a suspension is stored and would survive the server's restart. */
  async #takeBack(suspension: string, id: string, key: string): Promise<Turn> {
    this.#share(suspension, -1);
    const close = (): Promise<Turn> =>
      this.#sharers.has(suspension) ? this.#transport.call("get", { id }) : this.#transport.call("resume", { id, key });
    return retry(close, RESUME_POLICY);
  }
}
