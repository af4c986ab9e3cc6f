import { hostname } from "node:os";
import type { TurngateError } from "@turngate/contracts";
import { openSensors, type Processes, processes, type SensorOptions, type Sensors } from "@turngate/host";
import * as Context from "effect/Context";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import { type Clock, systemClock } from "./clock.ts";
import { asTurngateError } from "./command.ts";

export interface MachineService {
  name: string;
  clock: Clock;
  sensors: Sensors;
  processes: Processes;
}

/** The machine that the service runs on. */
export class Machine extends Context.Tag("turngate/Machine")<Machine, MachineService>() {}

export function machineLayer(options: SensorOptions, clock: Clock = systemClock): Layer.Layer<Machine, TurngateError> {
  const sensors = Effect.acquireRelease(
    Effect.tryPromise({ try: () => openSensors(options), catch: asTurngateError }),
    (opened) => Effect.promise(() => opened.close()),
  );
  return Layer.scoped(
    Machine,
    Effect.map(sensors, (opened) => ({ name: hostname(), clock, sensors: opened, processes })),
  );
}
