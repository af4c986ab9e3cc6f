import { metrics as openTelemetry } from "@opentelemetry/api";
import { type AdmissionOptions, asTurngateError } from "@turngate/admission";
import type { HistoryLoss, LogEntry, SettingsPatch, TurngateError } from "@turngate/contracts";
import { invalid, show } from "@turngate/contracts/schemas";
import * as Effect from "effect/Effect";
import * as Exit from "effect/Exit";
import * as Scope from "effect/Scope";
import { announce } from "./announce.ts";
import { type Backend, openAlone } from "./backend.ts";
import { agentsEndpoint, type CheckAgents } from "./dashboard/agents.ts";
import { pageEndpoints } from "./dashboard/page.ts";
import { makeSignIn } from "./dashboard/sign-in.ts";
import { advertisedNames } from "./fleet/advertise.ts";
import type { FleetOptions } from "./fleet/member.ts";
import { type GatewayOptions, makeGateway } from "./gateway/gateway.ts";
import { watchUngated } from "./gateway/ungated.ts";
import { makeHooks } from "./hooks/endpoint.ts";
import { apiEndpoints } from "./http/api.ts";
import { makeApp } from "./http/app.ts";
import { type Listening, listen } from "./http/listen.ts";
import { guardedFromAgents } from "./http/operators.ts";
import { json } from "./http/replies.ts";
import type { Endpoint } from "./http/router.ts";
import { makeSiteCheck } from "./http/site-check.ts";
import { checkExposure, type TlsOptions } from "./http/tls.ts";
import { mcpEndpoint } from "./mcp/endpoint.ts";
import { openApiEndpoint } from "./openapi/document.ts";
import { runEffect } from "./run-effect.ts";
import { cacheSettings } from "./settings-cache.ts";
import { logFailuresTo } from "./telemetry/defects.ts";
import { startExport } from "./telemetry/export.ts";
import { ServerLog } from "./telemetry/log.ts";
import { makePrometheus } from "./telemetry/prometheus.ts";
import { rotationEndpoint } from "./tokens/rotation.ts";

export interface ServerOptions {
  dataDir: string;
  /** Default: 7717. 0 takes a free port. */
  port?: number;
  /** The address to listen on. Default: 127.0.0.1. */
  listen?: string;
  /** Serves HTTPS on `listen`. Plain HTTP is then served on loopback alone, at `port`. */
  tls?: TlsOptions;
  /** Lets tokens travel in clear beyond loopback: to `listen`, and to and from a fleet's other servers. */
  plainHttp?: boolean;
  /** Names by which the server may be reached, besides `localhost` and IP addresses. */
  allowedHosts?: readonly string[];
  /** A patch onto the stored settings. */
  settings?: SettingsPatch;
  /** Is told what `settings` would delete before they are applied, and stops the start by rejecting. */
  approveLoss?: (loss: HistoryLoss) => Promise<void>;
  durability?: "full" | "process";
  procfs?: string;
  cgroup?: string;
  /** For the demo, which is never in a fleet. */
  standIn?: AdmissionOptions["standIn"];
  /** Keeps the queue in PostgreSQL, shared with other servers, and not in `dataDir`. */
  fleet?: FleetOptions;
  gateway?: GatewayOptions;
  /** Default: silence. */
  log?: (entry: LogEntry) => void;
  /** The folder of the built dashboard. Default: the one in the package. */
  webDir?: string;
  /** Answers `GET /v1/agents`. Default: no agent is listed. */
  checkAgents?: CheckAgents;
}

export interface RunningServer extends Listening {
  /** A new link that signs the operator in to the dashboard, once. */
  signInLink(): string;
  /** Stops starts, answers open waits, drops every connection and frees the data directory. May be repeated. */
  close(): Promise<void>;
}

const DEFAULT_PORT = 7717;
const DEFAULT_ADDRESS = "127.0.0.1";

const health: Endpoint = { method: "GET", path: "/healthz", access: "anyone", handle: () => json(200, { ok: true }) };

/** The PostgreSQL driver is loaded only for a fleet. */
function openBackend(
  fleet: FleetOptions | undefined,
  plainHttp: boolean,
  options: AdmissionOptions,
  log: ServerLog,
): Effect.Effect<Backend, TurngateError, Scope.Scope> {
  if (fleet === undefined) return openAlone(options);
  return Effect.flatMap(
    Effect.promise(() => import("./fleet/member.ts")),
    ({ joinFleet }) => joinFleet(fleet, plainHttp, options, log),
  );
}

function serve(options: ServerOptions): Effect.Effect<Omit<RunningServer, "close">, TurngateError, Scope.Scope> {
  return Effect.gen(function* () {
    const {
      port = DEFAULT_PORT,
      listen: address = DEFAULT_ADDRESS,
      tls,
      plainHttp = false,
      allowedHosts = [],
      gateway: tuning,
      webDir,
      checkAgents,
      fleet,
      ...gate
    } = options;
    for (const [field, given = 0] of Object.entries({ port, "tls.port": tls?.port })) {
      if (Number.isInteger(given) && given >= 0 && given <= 65_535) continue;
      return yield* Effect.fail(
        invalid(field.split("."), `must be a whole number from 0 to 65535; got ${show(given)}`),
      );
    }
    // Node reads an empty address as every interface.
    if (!/^[\w.:%-]{1,253}$/.test(address)) {
      return yield* Effect.fail(invalid(["listen"], `must be an address such as 127.0.0.1; got ${show(address)}`));
    }
    const checkSite = yield* Effect.try({
      try() {
        checkExposure(address, tls, plainHttp);
        return makeSiteCheck(address, [...allowedHosts, ...advertisedNames(fleet?.advertise, plainHttp)]);
      },
      catch: asTurngateError,
    });

    const log = new ServerLog(options.log);
    const stopLoggingFailures = logFailuresTo(log);
    yield* Effect.addFinalizer(() => Effect.sync(stopLoggingFailures));
    yield* Effect.addFinalizer(() => Effect.sync(() => log.write("info", "server.stopped")));
    // Started before the service, so that the last flush comes after the last commit.
    yield* Effect.acquireRelease(Effect.tryPromise({ try: () => startExport(log), catch: asTurngateError }), (flush) =>
      Effect.promise(flush),
    );
    const { meterProvider, endpoint: metrics } = makePrometheus();

    const backend = yield* openBackend(fleet, plainHttp, { ...gate, meterProvider, log: log.take }, log);
    const { roleOf } = backend.tokens;
    const signIn = makeSignIn(backend.tokens);
    const page = yield* Effect.tryPromise({ try: () => pageEndpoints(webDir), catch: asTurngateError });
    const settings = cacheSettings(backend.transport, backend.settingsMaxAgeMs);
    const noteUngated = watchUngated(log, [meterProvider, openTelemetry.getMeterProvider()]);
    const hooks = makeHooks(settings, backend.machine);
    const gateway = makeGateway({
      labelSecret: () => backend.tokens.current.operator,
      ...tuning,
      settings,
      noteUngated,
      outerTurnOf: hooks.outerTurnOf,
      checkSite,
      roleOf,
    });
    const mcp = mcpEndpoint(settings.transport);
    const endpoints: Endpoint[] = [
      ...apiEndpoints(settings.transport),
      ...backend.endpoints,
      rotationEndpoint(backend, log),
      mcp,
      hooks.endpoint,
      openApiEndpoint(),
      metrics,
      health,
      agentsEndpoint(settings.transport, checkAgents, () => url),
      ...signIn.endpoints,
      ...page,
    ];
    const { url, tlsUrl }: Listening = yield* listen(
      makeApp({ endpoints: endpoints.map((each) => guardedFromAgents(each, settings, log)), checkSite, roleOf }),
      { address, port, tls },
      gateway.take,
      log,
    );
    // Added late so that it runs early, while the connections of open waits can still carry their answer.
    yield* Effect.addFinalizer(() => backend.shutdown);
    // Earlier still: callers that lent their slots can be resumed only while the service takes commands.
    yield* Effect.addFinalizer(() => Effect.promise(() => mcp.close()));
    yield* Effect.addFinalizer(() => Effect.promise(() => gateway.close()));
    yield* backend.start(tlsUrl ?? url);
    yield* announce(gate.dataDir, url);
    log.started(url);
    return { url, tlsUrl, signInLink: () => signIn.linkTo(url) };
  });
}

/** Resolves once the server answers and `server.json` is written. Rejects only with `TurngateError`. */
export async function startServer(options: ServerOptions): Promise<RunningServer> {
  const scope = Effect.runSync(Scope.make());
  const release = Scope.close(scope, Exit.void);
  const serving = await runEffect(Effect.onError(Scope.extend(serve(options), scope), () => release));
  let closed: Promise<void> | undefined;
  return { ...serving, close: () => (closed ??= runEffect(release)) };
}
