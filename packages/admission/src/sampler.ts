import type { HostSample } from "@turngate/contracts";
import * as Effect from "effect/Effect";
import type { Command } from "./command.ts";
import type { Core } from "./core.ts";
import type { Loop } from "./loop.ts";

const SAMPLE_INTERVAL_MS = 1000;
/** Memory that an ended turn has freed is sampled this soon, rather than left idle for the rest of the second. */
const HURRIED_INTERVAL_MS = 50;

async function sampleWithTrees({ machine }: Core, loop: Loop): Promise<HostSample> {
  const registered = loop.scheduler.processesOn(machine.name);
  if (registered.length === 0) return machine.sensors.sample();
  // Trees first: what they gain before the host is read then counts twice, rather than not at all.
  const sizes = await machine.processes.measureTrees(registered.map(([, process]) => process)).catch(() => []);
  const trees = registered.flatMap(([id], index): [string, number][] => {
    const bytes = sizes[index] ?? null;
    return bytes === null ? [] : [[id, bytes]];
  });
  return { ...(await machine.sensors.sample()), trees };
}

/** Reads the sensors, off the decision path, and gives the command that tells the scheduler. */
export function takeSample(core: Core, loop: Loop): Effect.Effect<Command> {
  return Effect.map(
    Effect.promise(() => sampleWithTrees(core, loop)),
    (sample) => ({
      apply({ scheduler }): undefined {
        scheduler.observe(core.machine.name, sample);
        const deadlocked = scheduler.isPumping ? scheduler.deadlockedRequest() : undefined;
        if (deadlocked !== undefined) scheduler.cancel(deadlocked);
        loop.isSampled = true;
      },
    }),
  );
}

export function sampleForever(core: Core, loop: Loop): Effect.Effect<never> {
  const pause = (ms: number): Effect.Effect<void> =>
    Effect.async((resume) => Effect.sync(core.machine.clock.setTimer(ms, () => resume(Effect.void))));
  const hurried = core.memoryFreed.await.pipe(Effect.andThen(pause(HURRIED_INTERVAL_MS)));
  return Effect.race(pause(SAMPLE_INTERVAL_MS), hurried).pipe(
    Effect.andThen(core.memoryFreed.close),
    Effect.andThen(takeSample(core, loop)),
    Effect.map((command) => core.inbox.offer(command)),
    Effect.forever,
  );
}
