import * as Effect from "effect/Effect";
import type { Command } from "./command.ts";
import type { Core } from "./core.ts";
import type { Loop } from "./loop.ts";

const SAMPLE_INTERVAL_MS = 1000;

/** Reads the sensors, off the decision path, and gives the command that tells the scheduler. */
export function takeSample({ machine }: Core, loop: Loop): Effect.Effect<Command> {
  return Effect.map(
    Effect.promise(() => machine.sensors.sample()),
    (sample) => ({
      apply({ scheduler }): undefined {
        scheduler.observe(machine.name, sample);
        loop.isSampled = true;
      },
    }),
  );
}

export function sampleForever(core: Core, loop: Loop): Effect.Effect<never> {
  const pause = Effect.async<void>((resume) => {
    return Effect.sync(core.machine.clock.setTimer(SAMPLE_INTERVAL_MS, () => resume(Effect.void)));
  });
  return pause.pipe(
    Effect.andThen(takeSample(core, loop)),
    Effect.map((command) => core.inbox.offer(command)),
    Effect.forever,
  );
}
