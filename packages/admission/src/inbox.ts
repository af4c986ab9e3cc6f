import { TurngateError } from "@turngate/contracts";
import * as Effect from "effect/Effect";
import { type Command, shuttingDown } from "./command.ts";

const MAX_BATCH = 1024;
const MAX_PENDING = 1_000_000;

/** Commands on their way to the loop. Those that arrive in one turn of the event loop share a batch. */
export class Inbox {
  isClosed = false;
  /** The batch last taken is of commands that were put back. */
  isRepeating = false;
  private readonly pending: Command[] = [];
  private repeats: Command[] = [];
  private isWoken = false;
  private taker: (() => void) | undefined;

  /** The next batch, empty if the loop was only woken; `null` once the inbox is closed and drained. */
  readonly take: Effect.Effect<Command[] | null> = Effect.async((resume) => {
    this.taker = (): void => {
      this.isWoken = false;
      this.isRepeating = this.repeats.length > 0;
      const batch = this.isRepeating ? this.repeats.splice(0) : this.pending.splice(0, MAX_BATCH);
      resume(Effect.succeed(this.isClosed && batch.length === 0 ? null : batch));
    };
    if (this.isWoken || this.isClosed || this.pending.length > 0) this.wake();
  });

  get size(): number {
    return this.pending.length;
  }

  offer(command: Command): void {
    if (this.isClosed) {
      command.reject?.(shuttingDown());
    } else if (this.pending.length >= MAX_PENDING) {
      command.reject?.(new TurngateError("queue_full", `${MAX_PENDING} calls are pending; await some first`));
    } else {
      this.pending.push(command);
      this.wake();
    }
  }

  /** They are the next batch, alone, so that the next failing write does not take them down with it. */
  putBack(commands: Command[]): void {
    this.repeats = commands;
    this.wake();
  }

  wake(): void {
    this.isWoken = true;
    if (this.taker !== undefined) setImmediate(this.taker);
    this.taker = undefined;
  }

  close(): void {
    this.isClosed = true;
    this.wake();
  }
}
