import { hostname } from "node:os";
import {
  type AdmissionOptions,
  type AdmissionService,
  applyStartSettings,
  asTurngateError,
  Machine,
  machineLayer,
} from "@turngate/admission";
import type { TurngateError } from "@turngate/contracts";
import { decodeOrigin } from "@turngate/contracts/schemas";
import { ownDataDirectory } from "@turngate/store";
import { connectFleet } from "@turngate/store/postgres";
import * as Context from "effect/Context";
import * as Effect from "effect/Effect";
import * as Fiber from "effect/Fiber";
import * as Layer from "effect/Layer";
import * as Schedule from "effect/Schedule";
import type * as Scope from "effect/Scope";
import type { Backend } from "../backend.ts";
import type { ServerLog } from "../telemetry/log.ts";
import { readTokens } from "../tokens/files.ts";
import { Tokens } from "../tokens/tokens.ts";
import { takePart } from "./election.ts";
import { fleetEndpoints } from "./endpoints.ts";
import { relay } from "./relay.ts";
import { startReporting } from "./reporter.ts";
import { CurrentRoute, noLeader } from "./route.ts";
import { shareTokens } from "./shared-tokens.ts";

const SETTINGS_MAX_AGE_MS = 1000;
/** A server of the same name that has just died may hold that name for a few seconds more. */
const WHILE_NAME_IS_FREED = Schedule.intersect(Schedule.spaced(500), Schedule.recurs(10));

export interface FleetOptions {
  /** A PostgreSQL URL. */
  store: string;
  /** Default: the machine's name. */
  hostName?: string;
  /** The URL at which the other servers reach this one. Default: where it listens. */
  advertise?: string;
}

/** Makes this server one of a fleet. It leads if it gets the lock, and passes its calls on if not. */
export function joinFleet(
  fleet: FleetOptions,
  plainHttp: boolean,
  options: AdmissionOptions,
  log: ServerLog,
): Effect.Effect<Backend, TurngateError, Scope.Scope> {
  return Effect.gen(function* () {
    const { dataDir, procfs, cgroup, settings, approveLoss, ...service } = options;
    const hostName = yield* Effect.try({
      try: () => decodeOrigin({ host: fleet.hostName ?? hostname() }).host,
      catch: asTurngateError,
    });
    yield* ownDataDirectory(dataDir);
    const machine = Context.get(
      yield* Layer.build(machineLayer({ procfs, cgroup, hostName, isInFleet: true })),
      Machine,
    );
    const tokens = new Tokens(dataDir, yield* readTokens(dataDir));
    const agreed = yield* Effect.scoped(
      Effect.gen(function* () {
        const database = yield* connectFleet(fleet.store);
        yield* Effect.retry(database.claimName(hostName), WHILE_NAME_IS_FREED);
        return yield* database.agreeTokens(tokens.current);
      }),
    );
    yield* tokens.adopt(agreed);
    const shared = shareTokens(tokens, fleet.store, log);

    const current = new CurrentRoute();
    const transport = relay(current);
    let leading: AdmissionService | undefined;
    let election: Fiber.Fiber<never> | undefined;
    let lastFailure: TurngateError | undefined;
    const shutdown = Effect.suspend(() => {
      current.close();
      return election === undefined ? Effect.void : Effect.asVoid(Fiber.interrupt(election));
    });
    yield* Effect.addFinalizer(() => shutdown);

    /** While this server has its database, a fleet with no leader has one that is loading the queue, however long. */
    const applySettings: Effect.Effect<unknown, TurngateError> = Effect.tryPromise({
      try: () => applyStartSettings(transport, { settings, approveLoss }),
      catch: asTurngateError,
    }).pipe(
      Effect.catchIf(
        ({ message }) => message === noLeader().message,
        () => (lastFailure === undefined ? applySettings : Effect.fail(lastFailure)),
      ),
    );

    const start = (listeningAt: string): Effect.Effect<void, TurngateError> =>
      Effect.gen(function* () {
        election = yield* takePart({
          storeUrl: fleet.store,
          url: (fleet.advertise ?? listeningAt).replace(/\/+$/, ""),
          plainHttp,
          token: () => tokens.current.operator,
          followTokens: shared.follow,
          machine,
          current,
          service: { ...service, dataDir },
          onLead(next: AdmissionService | undefined): void {
            leading = next;
            lastFailure = undefined;
            log.write("info", next === undefined ? "fleet.stepped_down" : "fleet.leading");
          },
          onFollow: () => (lastFailure = undefined),
          onFailure(error: TurngateError): void {
            if (error.message !== lastFailure?.message)
              log.write("warn", "fleet.disconnected", { error: error.message });
            lastFailure = error;
          },
        }).pipe(Effect.interruptible, Effect.forkDaemon);
        // Before the first report, so that no turn starts here under limits that are about to change.
        yield* applySettings;
        yield* Effect.promise(() => startReporting(current, machine));
      });

    return {
      transport,
      machine,
      tokens,
      rotateTokens: shared.rotate,
      endpoints: fleetEndpoints(() => leading),
      settingsMaxAgeMs: SETTINGS_MAX_AGE_MS,
      start,
      shutdown,
    };
  });
}
