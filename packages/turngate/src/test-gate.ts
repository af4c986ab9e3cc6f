import { once } from "node:events";
import { MessageChannel } from "node:worker_threads";
import { Machine, ManualClock, StandInHost, serviceLayer } from "@turngate/admission";
import {
  type HostReadings,
  isJsonObject,
  type SettingsPatch,
  type Signalled,
  TurngateError,
} from "@turngate/contracts";
import { checkOptions, type Gate } from "@turngate/gate";
import { memoryLayer } from "@turngate/store";
import * as Layer from "effect/Layer";
import { MixedScheduler } from "effect/Scheduler";
import { gateOver } from "./embed.ts";
import { checkReadings } from "./host-readings.ts";

export type { HostReadings, Signalled };

export interface TestGateOptions {
  /** A merge patch over the default settings. */
  settings?: SettingsPatch;
}

export interface TestGate {
  /** The real scheduler and loop, on a store in memory. It holds nothing open, so closing it is optional. */
  gate: Gate;
  /** Calm and roomy until it is set. */
  host: { set(readings: HostReadings): void; signalled(): Signalled };
  /** Moves the gate's clock, takes the samples that fall due, and resolves once all that follows has happened. */
  advance(ms: number): Promise<void>;
}

const CLOSING_MS = 2000;

/** The gate runs on promises alone, so it is at rest by the next turn of the event loop. No fake timer holds a message up. */
async function settle(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  port2.postMessage(undefined);
  await once(port1, "message");
  port1.close();
}

/** Opens a gate for tests, whose clock and host do as they are told. It touches no file and signals no process. */
export async function openTestGate(options: TestGateOptions = {}): Promise<TestGate> {
  checkOptions(options, { settings: [isJsonObject, "an object, such as { maxRunningTurns: 4 }"] });
  const clock = new ManualClock(Date.now());
  const host = new StandInHost(() => clock.monotonicMs());
  const { sensors, processes } = host;
  const machine = Layer.succeed(Machine, { name: "test", isInFleet: false, clock, sensors, processes });
  // Effect's own scheduler falls back on a timer now and then.
  const withoutTimers = Layer.setScheduler(new MixedScheduler(Infinity));
  const service = Layer.provideMerge(serviceLayer(options), Layer.mergeAll(memoryLayer, machine, withoutTimers));
  const gate = await gateOver(service, clock);

  let latest: Promise<unknown> = Promise.resolve();
  async function advance(ms: number): Promise<void> {
    if (!(typeof ms === "number" && ms >= 0 && ms < Infinity)) {
      throw new TurngateError("invalid_request", "ms must be a number of milliseconds, 0 or more", { field: "ms" });
    }
    latest = latest.then(() => clock.advance(ms, settle));
    await latest;
  }
  function set(readings: HostReadings): void {
    checkReadings(readings);
    host.set(readings);
  }
  async function close(): Promise<void> {
    // Closing gives running work a little time to end, on this clock.
    await Promise.all([gate.close(), advance(CLOSING_MS)]);
  }
  return {
    gate: { ...gate, close },
    host: { set, signalled: () => host.signalled() },
    advance,
  };
}
