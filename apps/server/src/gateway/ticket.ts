import { setTimeout as sleep } from "node:timers/promises";
import {
  type BackoffBody,
  BOUNDS,
  type FinishBody,
  newId,
  type Transport,
  type Turn,
  TurngateError,
  type TurnSpec,
} from "@turngate/contracts";

/** Short, so that the slots of a server that crashed come free soon after its restart. */
const LEASE_MS = 10_000;
/** Most short calls end sooner, and so never pay for a watch. */
const WATCH_AFTER_MS = 250;
const STORE_RETRY_MS = 500;
const FINISH_TRIES = 5;

const hasCode = (cause: unknown, ...codes: string[]): cause is TurngateError =>
  cause instanceof TurngateError && codes.includes(cause.code);

const stopped = (): TurngateError => new TurngateError("cancelled", "The call was cancelled, or its turn has ended");

/** One call's place in the queue, and then its slot. Whoever calls `submit` must call `finish`. */
export class Ticket {
  private readonly id = newId();
  private readonly transport: Transport;
  private readonly call: AbortController;
  private turn: Turn | undefined;
  private watchTimer: NodeJS.Timeout | undefined;
  private isFinished = false;

  /** `call` ends a wait, and is aborted when someone asks the running request to stop. */
  constructor(transport: Transport, call: AbortController) {
    this.transport = transport;
    this.call = call;
  }

  async submit(spec: TurnSpec, traceparent: string | undefined): Promise<void> {
    const input: TurnSpec = { ...spec, id: this.id, kind: "request", leaseMs: LEASE_MS };
    try {
      this.turn = (await this.transport.call("submit", input, { freshId: true, traceparent })).turn;
    } catch (cause) {
      // A process may outlive the turn that started it.
      const isOrphan = hasCode(cause, "not_found", "wrong_state", "invalid_request") && cause.field === "parentId";
      if (!isOrphan || spec.parentId === undefined) throw cause;
      await this.submit({ ...spec, parentId: undefined }, traceparent);
    }
  }

  async started(): Promise<void> {
    const { id, call } = this;
    while (this.turn?.state !== "running") {
      if (this.turn?.state === "ended") throw stopped();
      this.turn = await this.transport.call("wait", { id, timeoutMs: BOUNDS.waitCallMs }, { signal: call.signal });
    }
    call.signal.throwIfAborted();
    this.watchTimer ??= setTimeout(() => void this.watch(), WATCH_AFTER_MS);
  }

  async backoff(body: BackoffBody): Promise<void> {
    this.turn = await this.transport.call("backoff", { ...body, id: this.id });
  }

  /** Never rejects. If the service cannot be told, the lease frees the slot. */
  async finish(body: FinishBody): Promise<void> {
    this.isFinished = true;
    clearTimeout(this.watchTimer);
    for (let tries = 1; this.turn !== undefined && tries <= FINISH_TRIES; tries++) {
      try {
        await this.transport.call("finish", { ...body, id: this.id });
        return;
      } catch (cause) {
        if (!hasCode(cause, "storage_failed")) return;
        await sleep(STORE_RETRY_MS);
      }
    }
  }

  /** An open wait holds the lease for as long as the reply takes, and hears of a stop at once. */
  private async watch(): Promise<void> {
    while (!this.isFinished) {
      try {
        const turn = await this.transport.call("wait", { id: this.id, until: "stop", timeoutMs: BOUNDS.waitCallMs });
        if (!this.isFinished && (turn.stop !== null || turn.state === "ended")) return this.call.abort(stopped());
      } catch (cause) {
        if (!hasCode(cause, "storage_failed")) return;
        await sleep(STORE_RETRY_MS);
      }
    }
  }
}
