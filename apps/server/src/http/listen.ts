import { once } from "node:events";
import { createServer, type IncomingMessage, type RequestListener, type Server, type ServerResponse } from "node:http";
import type { AddressInfo, Server as Listener } from "node:net";
import { asTurngateError } from "@turngate/admission";
import { messageOf, TurngateError } from "@turngate/contracts";
import * as Effect from "effect/Effect";
import type * as Scope from "effect/Scope";
import { reportFailure } from "../telemetry/defects.ts";
import type { ServerLog } from "../telemetry/log.ts";
import { budgetDescriptors, openFileLimit } from "./descriptors.ts";
import { refuseMalformed } from "./replies.ts";
import { type TlsOptions, tlsFrontOf } from "./tls.ts";

/** How long replies under way have to reach their clients when the server closes. */
const CLOSE_GRACE_MS = 1000;
const IDLE_SWEEP_MS = 10;
/** For a request to arrive. It does not bound the reply. */
const REQUEST_TIMEOUT_MS = 60_000;
/** Longer than clients and proxies keep an idle connection, so that they never reuse one just as it closes. */
const KEEP_ALIVE_MS = 65_000;
const LOOPBACK = "127.0.0.1";
const DEFAULT_TLS_PORT = 7718;

interface Where {
  address: string;
  port: number;
  /** With it, `address` gets HTTPS, and plain HTTP is served on loopback alone. */
  tls?: TlsOptions;
}

/** The URLs that reach the server from this machine. */
export interface Listening {
  url: string;
  tlsUrl?: string;
}

function bindError(cause: unknown, address: string, port: number, field: string): TurngateError {
  const { code } = cause as NodeJS.ErrnoException;
  if (code === "EADDRINUSE" || code === "EACCES") {
    const trouble = code === "EACCES" ? "is not open to this user" : "is in use";
    const message = `port ${port} on ${address} ${trouble}: choose another, or 0 for any free one`;
    return new TurngateError("invalid_request", message, { field, cause });
  }
  const message = `Cannot listen on ${address} (${code ?? messageOf(cause)}): give an address of this machine`;
  return new TurngateError("invalid_request", message, { field: "listen", cause });
}

function hostOf({ address, family, port }: AddressInfo): string {
  if (address === "0.0.0.0" || address === "::") return `${LOOPBACK}:${port}`;
  return family === "IPv6" ? `[${address}]:${port}` : `${address}:${port}`;
}

/** Listens until the scope closes, and gives the host and port. `dropAll` ends the connections that outlast the grace. */
function bind(
  listener: Listener,
  [address, port, field]: [address: string, port: number, field: string],
  node: Server,
  dropAll: () => void,
): Effect.Effect<string, TurngateError, Scope.Scope> {
  const close = async (): Promise<void> => {
    const sweep = setInterval(() => node.closeIdleConnections(), IDLE_SWEEP_MS);
    const deadline = setTimeout(dropAll, CLOSE_GRACE_MS);
    await new Promise((resolve) => listener.close(resolve));
    clearInterval(sweep);
    clearTimeout(deadline);
  };
  const open = async (): Promise<string> => {
    await once(listener.listen({ host: address, port }), "listening");
    // Failing to accept one connection, for want of descriptors say, must not end the process.
    listener.on("error", reportFailure);
    return hostOf(listener.address() as AddressInfo);
  };
  return Effect.acquireRelease(
    Effect.tryPromise({ try: open, catch: (cause) => bindError(cause, address, port, field) }),
    () => Effect.promise(close),
  );
}

/** Serves the app until the scope closes. A request that `takeFirst` claims never reaches the app. */
export function listen(
  app: RequestListener,
  { address, port, tls }: Where,
  takeFirst: (request: IncomingMessage, response: ServerResponse) => boolean,
  log: ServerLog,
): Effect.Effect<Listening, TurngateError, Scope.Scope> {
  return Effect.gen(function* () {
    // A missing Host is left to the app, which refuses it with a problem.
    const node = createServer({
      requireHostHeader: false,
      requestTimeout: REQUEST_TIMEOUT_MS,
      keepAliveTimeout: KEEP_ALIVE_MS,
    });
    budgetDescriptors(node, yield* Effect.promise(openFileLimit), log);
    node.on("clientError", refuseMalformed);
    node.on("checkExpectation", (request, response) => node.emit("request", request, response));
    node.on("request", (request, response) => takeFirst(request, response) || app(request, response));
    const plainAddress = tls === undefined ? address : LOOPBACK;
    const url = `http://${yield* bind(node, [plainAddress, port, "port"], node, () => node.closeAllConnections())}`;
    if (tls === undefined) return { url };
    const { front, dropAll } = yield* Effect.tryPromise({ try: () => tlsFrontOf(node, tls), catch: asTurngateError });
    const host = yield* bind(front, [address, tls.port ?? DEFAULT_TLS_PORT, "tls.port"], node, dropAll);
    return { url, tlsUrl: `https://${host}` };
  });
}
