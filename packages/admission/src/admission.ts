import type { Span } from "@opentelemetry/api";
import type {
  HistoryLoss,
  HostOrders,
  HostReport,
  Origin,
  ProcessIdentity,
  SettingsPatch,
  StoredState,
  Transport,
  TurngateError,
} from "@turngate/contracts";
import { eachInSlices, type Slices } from "@turngate/scheduler";
import { Store, sqliteLayer } from "@turngate/store";
import * as Context from "effect/Context";
import * as Effect from "effect/Effect";
import * as Fiber from "effect/Fiber";
import * as Layer from "effect/Layer";
import type * as Scope from "effect/Scope";
import { Core } from "./core.ts";
import { asTurngateError } from "./errors.ts";
import { systemClock } from "./loop/clock.ts";
import { Loop } from "./loop/loop.ts";
import { inSlices } from "./loop/slices.ts";
import { Machine, type MachineService, machineLayer } from "./machine.ts";
import { carryHeavyCommands } from "./old-heavy-commands.ts";
import { defaultsFor, rememberDefaults } from "./reads/history-defaults.ts";
import type { TelemetryOptions } from "./telemetry/sinks.ts";
import { transportOf } from "./transport.ts";

export interface AdmissionService {
  readonly transport: Transport;
  readonly machine: MachineService;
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
  /** The open span of a started turn, if spans are recorded. */
  spanOf(turnId: string): Span | undefined;
}

export class Admission extends Context.Tag("turngate/Admission")<Admission, AdmissionService>() {}

export interface ServiceOptions extends TelemetryOptions {
  /** Laid over the stored settings before anything starts. */
  settings?: SettingsPatch;
  /** Is told what `settings` would delete before they are applied, and stops the start by rejecting. */
  approveLoss?: (loss: HistoryLoss) => Promise<void>;
  /** Laid under the stored settings, and not stored. */
  defaults?: SettingsPatch;
  /** Tickets submitted here live inside this process, and end when it dies. */
  embedded?: boolean;
  startPumping?: boolean;
  /** Where an earlier release may have left files to carry into the store. */
  dataDir?: string;
}

export interface AdmissionOptions extends ServiceOptions {
  dataDir: string;
  durability?: "full" | "process";
  procfs?: string;
  cgroup?: string;
  /** Stands in for this machine, which is then neither read nor signalled. */
  standIn?: Pick<MachineService, "name" | "sensors" | "processes">;
}

function attempt<Result>(work: () => Promise<Result>): Effect.Effect<Result, TurngateError> {
  return Effect.tryPromise({ try: work, catch: asTurngateError });
}

export async function applyStartSettings(
  transport: Transport,
  { settings = {}, approveLoss }: ServiceOptions,
): Promise<void> {
  if (approveLoss !== undefined) await approveLoss(await transport.call("previewSettings", settings));
  await transport.call("updateSettings", settings);
}

function* embeddersOf({ turns }: StoredState): Slices<ProcessIdentity[]> {
  const found = new Map<string, ProcessIdentity>();
  yield* eachInSlices(turns, ({ progress: { embeddedIn } }) => {
    if (embeddedIn !== undefined) found.set(`${embeddedIn.pid} ${embeddedIn.startTime}`, embeddedIn);
  });
  return [...found.values()];
}

/** Tickets that lived inside an embedding process end with it. */
async function loseStrandedTickets({ inbox, machine }: Core, embedders: ProcessIdentity[]): Promise<void> {
  for (const embedder of embedders) {
    // A process table that cannot be read is no proof of death.
    if (await machine.processes.isAlive(embedder).catch(() => true)) continue;
    await inbox.ask({ apply: ({ scheduler }) => scheduler.apply("loseEmbedded", embedder) });
  }
}

function make(options: ServiceOptions): Effect.Effect<AdmissionService, TurngateError, Store | Machine | Scope.Scope> {
  return Effect.gen(function* () {
    const store = yield* Store;
    const machine = yield* Machine;
    const self = options.embedded ? yield* attempt(() => machine.processes.identify(process.pid)) : null;
    const core = new Core(store, machine, self ?? undefined, options);
    yield* Effect.addFinalizer(() => Effect.sync(() => core.telemetry.close(machine.clock.wallMs())));
    const stored = yield* store.load;
    core.defaults = defaultsFor(stored, options.defaults);
    const recovery = Effect.gen(() => inSlices(Loop.recover(core, stored), machine.clock));
    const loop = yield* Effect.catchAllDefect(recovery, (cause) => Effect.fail(asTurngateError(cause)));
    const embedders = yield* inSlices(embeddersOf(stored), machine.clock);
    const { inbox, sampler, kills } = core;
    const transport = transportOf(core);

    // The loop is never interrupted: it ends by draining, so that no commit is left half answered.
    const running = yield* Effect.forkDaemon(Effect.uninterruptible(loop.run));
    const shutdown = Effect.sync(() => inbox.close()).pipe(
      Effect.andThen(Fiber.await(running)),
      Effect.andThen(Effect.promise(() => Promise.all([sampler.close(), kills.untilCertain()]))),
    );
    yield* Effect.addFinalizer(() => shutdown);

    yield* attempt(() => rememberDefaults(inbox, stored, core.defaults));
    if (options.settings !== undefined) yield* attempt(() => applyStartSettings(transport, options));
    const { dataDir } = options;
    if (dataDir !== undefined) yield* attempt(() => carryHeavyCommands(dataDir, inbox));
    yield* attempt(() => sampler.sample().then(() => loseStrandedTickets(core, embedders)));
    sampler.keepSampling();

    // If the first pump cannot be committed, the loop tries again by itself.
    const start = Effect.suspend(() => {
      loop.mayPump = true;
      return Effect.ignore(attempt(() => inbox.ask({})));
    });
    if (options.startPumping !== false) yield* start;
    return {
      transport,
      machine,
      transportFor: (origin) => transportOf(core, origin),
      report: (report) =>
        inbox.ask({
          apply: ({ scheduler }) => scheduler.apply("observe", report),
          answer: ({ scheduler }) => scheduler.ordersFor(report.host),
        }),
      start,
      shutdown,
      spanOf: (turnId) => core.telemetry.spanOf(turnId),
      pumpPasses: () => loop.scheduler.passes,
    };
  });
}

/** The service over any store and machine. It has recovered by the time that the layer is built. */
export function serviceLayer(options: ServiceOptions): Layer.Layer<Admission, TurngateError, Store | Machine> {
  return Layer.scoped(Admission, make(options));
}

/** The service on this machine, over SQLite. */
export function layer(options: AdmissionOptions): Layer.Layer<Admission, TurngateError> {
  const { dataDir, durability, procfs, cgroup, standIn } = options;
  const machine = standIn
    ? Layer.succeed(Machine, { ...standIn, isInFleet: false, clock: systemClock })
    : machineLayer({ procfs, cgroup });
  return Layer.provide(serviceLayer(options), [sqliteLayer({ dataDir, durability }), machine]);
}
