import type { Turn, TurngateError } from "@turngate/contracts";
import type * as Plain from "@turngate/gate";
import * as Effect from "#effect/Effect";
import type * as Scope from "#effect/Scope";
import { attempt } from "./attempt.ts";
import { type RunningTurn, workIn } from "./turn.ts";
import { type Bridge, fiberRunner } from "./version.ts";

/** A turn of an earlier run whose process is still alive. It keeps its slot until it is adopted or finished, or the process ends. */
export interface Survivor extends Omit<Plain.Survivor, "adopt"> {
  /** Runs `work` as the turn's handler, in a fiber of its own. Gives `false` if the turn has ended meanwhile. */
  adopt<R>(work: (turn: RunningTurn) => Effect.Effect<unknown, unknown, R>): Effect.Effect<boolean, TurngateError, R>;
}

export interface WorkOptions<R = never> extends Omit<Plain.WorkOptions, "onLost" | "onSurvivor"> {
  /** Gets each survivor at each attach, and is awaited as `onLost` is. Without it, `onError` is told. */
  onSurvivor?: (survivor: Survivor) => Effect.Effect<unknown, unknown, R>;
  /** Gets each turn that an attach reports lost. No new handler is called until it has ended. */
  onLost?: (turn: Turn) => Effect.Effect<unknown, unknown, R>;
}

export interface Worker extends Pick<Plain.Worker, "instance" | "lost"> {
  /** Takes no new start but those that started work waits for, waits for the handlers and their finishes, and detaches. */
  drain(options?: Plain.DrainOptions): Effect.Effect<void>;
  /** Detaches now, and interrupts the handlers. */
  close(): Effect.Effect<void>;
}

function survivorOf(bridge: Bridge, { turn, pid, adopt }: Plain.Survivor): Survivor {
  return {
    turn,
    pid,
    adopt: <R>(work: (turn: RunningTurn) => Effect.Effect<unknown, unknown, R>) =>
      Effect.flatMap(fiberRunner<R>(bridge.version), (runInFiber) =>
        attempt(() => adopt((adopted) => runInFiber(workIn(bridge, adopted, work), adopted.signal))),
      ),
  };
}

export function startWorker<E, R, LostR>(
  bridge: Bridge,
  name: string,
  handler: (turn: RunningTurn) => Effect.Effect<unknown, E, R>,
  { onLost, onSurvivor, ...options }: WorkOptions<LostR> = {},
): Effect.Effect<Worker, TurngateError, R | LostR | Scope.Scope> {
  return Effect.gen(function* () {
    const { gate, version } = bridge;
    // Handlers belong to neither the turn nor the span in which the worker was started.
    const runInFiber = yield* version.withoutSpan(version.withWorkScope(fiberRunner<R | LostR>(version), undefined));
    const attach = (): Promise<Plain.Worker> =>
      gate.work(name, (turn) => runInFiber(workIn(bridge, turn, handler), turn.signal), {
        ...options,
        onLost: onLost && ((turn) => runInFiber(onLost(turn))),
        onSurvivor: onSurvivor && ((survivor) => runInFiber(onSurvivor(survivorOf(bridge, survivor)))),
      });
    const worker = yield* Effect.acquireRelease(attempt(attach), (attached) => Effect.promise(attached.close));
    return {
      ...worker,
      drain: (drainOptions) => Effect.promise(() => worker.drain(drainOptions)),
      close: () => Effect.promise(worker.close),
    };
  });
}
