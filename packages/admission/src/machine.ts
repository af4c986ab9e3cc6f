import { hostname } from "node:os";
import { isAgentProgram } from "@turngate/agents";
import type { TurngateError } from "@turngate/contracts";
import { openProcesses, openSensors, type Processes, type SensorOptions, type Sensors } from "@turngate/host";
import * as Context from "effect/Context";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import { asTurngateError } from "./errors.ts";
import { type Clock, systemClock } from "./loop/clock.ts";

export interface MachineService {
  name: string;
  /** Whether other machines share its queue. */
  isInFleet: boolean;
  clock: Clock;
  sensors: Sensors;
  processes: Pick<Processes, "identify" | "isAlive" | "ancestorsOf" | "measure" | "guard" | "killTree">;
}

export interface MachineOptions extends SensorOptions {
  hostName?: string;
  isInFleet?: boolean;
}

/** The machine that the service runs on. */
export class Machine extends Context.Tag("turngate/Machine")<Machine, MachineService>() {}

export function machineLayer(options: MachineOptions, clock: Clock = systemClock): Layer.Layer<Machine, TurngateError> {
  const sensors = Effect.acquireRelease(
    Effect.tryPromise({ try: () => openSensors(options), catch: asTurngateError }),
    (opened) => Effect.promise(() => opened.close()),
  );
  return Layer.scoped(
    Machine,
    Effect.map(sensors, (opened) => ({
      name: options.hostName ?? hostname(),
      isInFleet: options.isInFleet ?? false,
      clock,
      sensors: opened,
      processes: openProcesses(undefined, isAgentProgram),
    })),
  );
}
