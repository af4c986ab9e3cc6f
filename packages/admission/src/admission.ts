import type { HostOrders, HostReport, Origin, SettingsPatch, Transport, TurngateError } from "@turngate/contracts";
import { Store, sqliteLayer } from "@turngate/store";
import * as Context from "effect/Context";
import * as Effect from "effect/Effect";
import * as Fiber from "effect/Fiber";
import * as Layer from "effect/Layer";
import type * as Scope from "effect/Scope";
import { asTurngateError, type Command } from "./command.ts";
import { Core } from "./core.ts";
import { Loop } from "./loop.ts";
import { Machine, machineLayer } from "./machine.ts";
import { strandedTickets } from "./recovery.ts";
import { sampleForever, takeSample } from "./sampler.ts";
import type { TelemetryOptions } from "./telemetry/sinks.ts";
import { transportOf } from "./transport.ts";

export interface AdmissionService {
  readonly transport: Transport;
  /** For calls that another server of the fleet passes on. */
  transportFor(origin: Origin): Transport;
  /** Takes another host's sample, and tells it which of its processes to measure and to kill. */
  report(report: HostReport): Promise<HostOrders>;
  /** Turns the pump on. Only needed with `startPumping: false`. */
  readonly start: Effect.Effect<void>;
  /** Stops all starts at once, answers the calls already made, fails open waits and ends streams. */
  readonly shutdown: Effect.Effect<void>;
  /** How often the pump has run since the scheduler was last built. */
  pumpPasses(): number;
  /** Counts a 429 from a provider. */
  noteRateLimit(route: { provider?: string; model?: string }): void;
}

export class Admission extends Context.Tag("turngate/Admission")<Admission, AdmissionService>() {}

export interface ServiceOptions extends TelemetryOptions {
  /** Laid over the stored settings before anything starts. */
  settings?: SettingsPatch;
  /** Tickets submitted here live inside this process, and end when it dies. */
  embedded?: boolean;
  startPumping?: boolean;
}

export interface AdmissionOptions extends ServiceOptions {
  dataDir: string;
  durability?: "full" | "process";
  procfs?: string;
  cgroup?: string;
}

function attempt<Result>(work: () => Promise<Result>): Effect.Effect<Result, TurngateError> {
  return Effect.tryPromise({ try: work, catch: asTurngateError });
}

function make(options: ServiceOptions): Effect.Effect<AdmissionService, TurngateError, Store | Machine | Scope.Scope> {
  return Effect.gen(function* () {
    const store = yield* Store;
    const machine = yield* Machine;
    const self = options.embedded ? yield* attempt(() => machine.processes.identify(process.pid)) : null;
    const core = new Core(store, machine, self ?? undefined, options);
    yield* Effect.addFinalizer(() => Effect.sync(() => core.telemetry.close()));
    const stored = yield* store.load;
    const loop = yield* Effect.try({ try: () => new Loop(core, stored), catch: asTurngateError });
    const stranded = yield* attempt(() => strandedTickets(core, loop.scheduler));
    const transport = transportOf(core);

    // The loop is never interrupted: it ends by draining, so that no commit is left half answered.
    const running = yield* Effect.forkDaemon(Effect.uninterruptible(loop.run));
    const shutdown = Effect.sync(() => core.inbox.close()).pipe(Effect.andThen(Fiber.await(running)), Effect.asVoid);
    yield* Effect.addFinalizer(() => shutdown);

    const send = (apply: (...batch: Parameters<Command["apply"]>) => void): Effect.Effect<void, TurngateError> =>
      Effect.async((resume) => {
        core.inbox.offer({
          apply: (batch) => {
            apply(batch);
            return () => undefined;
          },
          resolve: () => resume(Effect.void),
          reject: (error) => resume(Effect.fail(error)),
        });
      });

    const { settings } = options;
    if (settings !== undefined) yield* attempt(() => transport.call("updateSettings", settings));
    const sample = yield* takeSample(core, loop);
    yield* send((batch) => {
      sample.apply(batch);
      for (const id of stranded) {
        const turn = batch.scheduler.turns.get(id);
        if (turn !== undefined) batch.scheduler.lose(turn);
      }
    });
    yield* Effect.forkScoped(Effect.interruptible(sampleForever(core, loop)));

    // If the first pump cannot be committed, the loop tries again by itself.
    const start = Effect.suspend(() => {
      loop.mayPump = true;
      return Effect.ignore(send(() => undefined));
    });
    if (options.startPumping !== false) yield* start;
    return {
      transport,
      transportFor: (origin) => transportOf(core, origin),
      report: (report) =>
        new Promise((resolve, reject) =>
          core.inbox.offer({ apply: (batch) => core.peers.apply(report, batch), resolve, reject }),
        ),
      start,
      shutdown,
      pumpPasses: () => loop.scheduler.passes,
      noteRateLimit: (route) => core.telemetry.rateLimited(route),
    };
  });
}

/** The service over any store and machine. It has recovered by the time that the layer is built. */
export function serviceLayer(options: ServiceOptions): Layer.Layer<Admission, TurngateError, Store | Machine> {
  return Layer.scoped(Admission, make(options));
}

/** The service on this machine, over SQLite. */
export function layer(options: AdmissionOptions): Layer.Layer<Admission, TurngateError> {
  const { dataDir, durability, procfs, cgroup } = options;
  return Layer.provide(serviceLayer(options), [sqliteLayer({ dataDir, durability }), machineLayer({ procfs, cgroup })]);
}
