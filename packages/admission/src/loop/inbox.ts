import { TurngateError } from "@turngate/contracts";
import * as Effect from "effect/Effect";
import { shuttingDown } from "../errors.ts";
import type { Batch } from "./batch.ts";
import type { Clock } from "./clock.ts";
import type { Call, Command } from "./command.ts";

const MAX_BATCH = 1024;
const MAX_PENDING = 1_000_000;

/** Commands on their way to the loop. Those that arrive in one turn of the event loop share a batch. */
export class Inbox {
  isClosed = false;
  /** The batch last taken is of calls that were put back. */
  isRepeating = false;
  private readonly pending: Call[] = [];
  private repeats: Call[] = [];
  private isWoken = false;
  private taker: (() => void) | undefined;
  private readonly clock: Clock;

  constructor(clock: Clock) {
    this.clock = clock;
  }

  /** The next batch, empty if the loop was only woken; `null` once the inbox is closed and drained. */
  readonly take: Effect.Effect<Call[] | null> = Effect.async((resume) => {
    this.taker = (): void => {
      this.isWoken = false;
      this.isRepeating = this.repeats.length > 0;
      const batch = this.isRepeating ? this.repeats.splice(0) : this.pending.splice(0, MAX_BATCH);
      resume(Effect.succeed(this.isClosed && batch.length === 0 ? null : batch));
    };
    if (this.isWoken || this.isClosed || this.pending.length > 0) this.wake();
  });

  add(call: Call): void {
    if (this.isClosed) {
      call.reject(shuttingDown());
    } else if (this.pending.length >= MAX_PENDING) {
      call.reject(new TurngateError("queue_full", `${MAX_PENDING} calls are pending; await some first`));
    } else {
      this.pending.push(call);
      this.wake();
    }
  }

  ask<Output>(command: Command<Output>): Promise<Output> {
    return new Promise((resolve, reject) => this.add({ command, resolve, reject }));
  }

  /** Reads committed state, once every call made before has been answered. */
  read<Output>(answer: (batch: Batch) => Output): Promise<Output> {
    return this.ask({ isRepeatable: true, answer });
  }

  /** For a change that a failed commit or a shutdown makes needless. */
  tell(apply: (batch: Batch) => void): void {
    this.ask({ apply }).catch(() => undefined);
  }

  /** They are the next batch, alone, so that the next failing write does not take them down with it. */
  putBack(calls: Call[]): void {
    this.repeats = calls;
    this.wake();
  }

  wake(): void {
    this.isWoken = true;
    if (this.taker !== undefined) this.clock.defer(this.taker);
    this.taker = undefined;
  }

  close(): void {
    this.isClosed = true;
    this.wake();
  }
}
