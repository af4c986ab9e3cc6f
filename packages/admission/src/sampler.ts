import type { HostOrders, HostReport } from "@turngate/contracts";
import * as Effect from "effect/Effect";
import type { Command } from "./command.ts";
import type { Core } from "./core.ts";
import type { Loop } from "./loop.ts";
import type { MachineService } from "./machine.ts";

const SAMPLE_INTERVAL_MS = 1000;
/** Memory that an ended turn has freed is sampled this soon, rather than left idle for the rest of the second. */
const HURRIED_INTERVAL_MS = 50;

/** Reads the sensors and measures these processes. A process is `gone` only if the table could be read. */
export async function sampleHost(
  machine: MachineService,
  measure: HostOrders["measure"],
): Promise<Pick<HostReport, "sample" | "gone">> {
  if (measure.length === 0) return { sample: await machine.sensors.sample(), gone: [] };
  // Trees first: what they gain before the host is read then counts twice, rather than not at all.
  const sizes = await machine.processes.measureTrees(measure.map(([, process]) => process)).catch(() => []);
  const trees = measure.flatMap(([id], index): [string, number][] => {
    const bytes = sizes[index] ?? null;
    return bytes === null ? [] : [[id, bytes]];
  });
  const gone = measure.flatMap(([, process], index) => (sizes[index] === null ? [process] : []));
  return { sample: { ...(await machine.sensors.sample()), trees }, gone };
}

/** Reads the sensors, off the decision path, and gives the command that tells the scheduler. */
export function takeSample(core: Core, loop: Loop): Effect.Effect<Command> {
  return Effect.map(
    Effect.promise(() => sampleHost(core.machine, loop.scheduler.processesOn(core.machine.name))),
    ({ sample }) => ({
      apply(batch): undefined {
        const { scheduler } = batch;
        scheduler.observe(core.machine.name, sample);
        // No event tells of a host that has gone, but a snapshot does.
        if (core.peers.forgetSilent(batch)) batch.onCommit(() => core.events.restartAll());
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
