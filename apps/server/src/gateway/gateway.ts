import type { IncomingMessage, ServerResponse } from "node:http";
import { named, type Settings, TurngateError } from "@turngate/contracts";
import { asLastAttempt, createGate } from "@turngate/gate";
import {
  ANONYMOUS,
  BODY_BYTES,
  failureOf,
  hasModelLimits,
  hasVendorsKey,
  isReading,
  makeServices,
  type Owner,
  type ServiceOptions,
} from "@turngate/providers";
import { holdOpenOrThrow } from "../http/descriptors.ts";
import { ownHeader, sendsBody } from "../http/request-headers.ts";
import type { SiteCheck } from "../http/site-check.ts";
import type { SettingsCache } from "../settings-cache.ts";
import { reportFailure } from "../telemetry/defects.ts";
import type { RoleOf } from "../tokens/tokens.ts";
import { checkAccess } from "./access.ts";
import { type OuterTurnOf, Owners, sessionOf } from "./calls/owners.ts";
import { type CallIdentity, type Exchange, type PlaceOptions, Places, type WaitingCall } from "./calls/places.ts";
import { LEASE_MS, ProxiedCall } from "./calls/proxied-call.ts";
import { gateUpload } from "./calls/uploads.ts";
import { sendError } from "./errors.ts";
import { headersForUpstream } from "./headers.ts";
import { makeBodyHolder } from "./held-bodies.ts";
import type { AgentVariables } from "./network/connections.ts";
import { GATEWAY_PREFIX, parseGatewayPath } from "./path.ts";
import { relay } from "./relay.ts";
import { Targets } from "./targets.ts";
import type { NoteUngated } from "./ungated.ts";
import { type Outgoing, Upstreams } from "./upstream.ts";

export interface GatewayOptions extends PlaceOptions, Pick<ServiceOptions, "patienceMs" | "probeEveryMs"> {
  /** How long a caller hears nothing before each `102 Processing`. Default: four minutes. */
  processingEveryMs?: number;
  /** The most that the bodies of unanswered calls may hold together. Default: 256 MiB. */
  heldBytes?: number;
  /** For the proxy and the roots that only an agent's own files name. It is called at the first call. Default: none. */
  loadAgentVariables?(): Promise<AgentVariables>;
}

interface GatewayParts extends GatewayOptions {
  settings: SettingsCache;
  checkSite: SiteCheck;
  roleOf: RoleOf;
  /** What the labels of accounts are made with. It outlives a restart, and is the same throughout a fleet. */
  labelSecret(): string;
  noteUngated: NoteUngated;
  outerTurnOf: OuterTurnOf;
}

export interface Gateway {
  /** Answers the request if it is the gateway's, and says whether it was. */
  take(request: IncomingMessage, response: ServerResponse): boolean;
  /** Ends every call and frees its slot, so the service must still be taking commands. */
  close(): Promise<void>;
}

/** Just inside the 300 s that Node's `fetch` waits for headers. Some clients take a 1xx for the reply, so not sooner. */
const PROCESSING_EVERY_MS = 240_000;
const HELD_BYTES = 256 * 2 ** 20;
/** How long a call's finish is retried through an outage. After that, its lease frees the slot. */
const FINISH_RETRY_MS = 2500;

/** An agent that tries a WebSocket falls back to HTTP on this status. */
const NO_WEBSOCKETS = {
  status: 426,
  code: "websocket_unsupported",
  message: "The gateway does not carry WebSockets: make the call over HTTP",
};

export function makeGateway(parts: GatewayParts): Gateway {
  const { checkSite, roleOf, processingEveryMs = PROCESSING_EVERY_MS, heldBytes = HELD_BYTES } = parts;
  const { transport } = parts.settings;
  const gate = createGate(transport, { reconnectMs: FINISH_RETRY_MS, hasFreshIds: true, tracksCurrentTurn: false });
  const upstreams = new Upstreams();
  let loadedVariables: Promise<AgentVariables> | undefined;
  const holdBody = makeBodyHolder(heldBytes);
  const owners = new Owners(transport, parts.outerTurnOf);
  const services = { ...makeServices({ ...parts, transport, asLastAttempt }), gate, upstreams };
  const targets = new Targets();
  const places = new Places(parts);
  const exchanges = new Set<Exchange>();
  const inferences = new Set<Promise<void>>();
  let closing: TurngateError | undefined;

  async function passThrough(outgoing: Outgoing, response: ServerResponse, signal: AbortSignal): Promise<boolean> {
    const request = response.req;
    const length = request.headers["content-length"];
    if (length !== undefined) outgoing.headers["content-length"] = length;
    else if (sendsBody(request)) outgoing.headers["transfer-encoding"] = "chunked";
    const reply = await upstreams.send(outgoing, sendsBody(request) ? request : undefined, signal);
    return (await relay(reply, response)) && (reply.statusCode ?? 0) < 300;
  }

  async function answer(request: IncomingMessage, response: ServerResponse, exchange: Exchange): Promise<void> {
    const { stop: call } = exchange;
    await checkAccess(request, checkSite, roleOf);
    call.signal.throwIfAborted();
    if (/websocket/i.test(request.headers.upgrade ?? "")) return sendError(response, NO_WEBSOCKETS);
    // One for the caller, and one for the upstream.
    holdOpenOrThrow(response, { descriptors: 2 });
    const { url = "", method = "GET" } = request;
    const { provider, turnId = ownHeader(request, "turn"), doubt, segments, tail } = parseGatewayPath(url);
    const isKeyless = doubt === "keyless" || (doubt === "guessed" && hasVendorsKey(request.headers));
    loadedVariables ??= parts.loadAgentVariables?.();
    const agentVariables = (await loadedVariables)?.(provider) ?? {};
    const settings = await parts.settings.read();
    const headers = headersForUpstream(request, isKeyless);
    const outgoingBy = (current: Settings): Outgoing => {
      const { upstream, path } = targets.of(current, provider, segments);
      const { idleTimeoutMs } = named(current.providers, provider) ?? {};
      return {
        provider,
        upstream,
        agentVariables,
        method,
        path: path + tail,
        headers,
        idleTimeoutMs,
        isKeyless,
      };
    };
    const outgoing = outgoingBy(settings);
    const { path, dialect } = targets.of(settings, provider, segments);
    if (dialect === undefined || isReading(method, sendsBody(request))) {
      parts.noteUngated(settings, provider, method, path);
      await passThrough(outgoing, response, call.signal);
      return;
    }

    const account = isKeyless ? ANONYMOUS : services.labels.of(request.headers, url);
    const findOwner = (): Promise<Owner> => owners.of(request, provider, turnId);
    const isLargeUpload = dialect.takesUploads && Number(request.headers["content-length"]) > BODY_BYTES;
    // Its model is not known until it has been read, so under limits by model it is too large.
    if (isLargeUpload && !hasModelLimits(settings, provider)) {
      const send = (): Promise<boolean> => passThrough(outgoing, response, call.signal);
      const done = gateUpload(gate, transport, {
        request,
        provider,
        findOwner,
        account,
        leaseMs: LEASE_MS,
        call,
        send,
      });
      inferences.add(done);
      return done.finally(() => inferences.delete(done));
    }
    const body = await holdBody(request);
    const identity = (): CallIdentity => [
      JSON.stringify([url, account, turnId, sessionOf(request)?.id, ownHeader(request, "pools")]),
      body.bytes,
    ];
    let place: WaitingCall | undefined;
    try {
      call.signal.throwIfAborted();
      const kept = places.reclaim(identity, response);
      if (kept !== undefined) {
        body.release();
        return await places.attend(kept, exchange);
      }
      const locate = (): Promise<Outgoing> => parts.settings.read(true).then(outgoingBy);
      const own = { account, settings, dialect, outgoing, locate, body, findOwner, response, call };
      const proxied = new ProxiedCall(services, own);
      const done: Promise<void> = proxied.inference.run().finally(() => {
        body.release();
        inferences.delete(done);
      });
      inferences.add(done);
      place = { call: proxied, done, stop: call, identity };
    } finally {
      if (place === undefined) body.release();
    }
    await places.attend(place, exchange);
  }

  async function serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const stop = new AbortController();
    const exchange: Exchange = { stop, end: (reason) => stop.abort(reason) };
    const processing = setInterval(() => {
      if (!response.headersSent && request.httpVersion === "1.1") response.writeProcessing();
    }, processingEveryMs);
    // The socket, since a response that is queued behind another on its connection never hears of the close.
    const { socket } = request;
    const leave = (): void => {
      if (!response.writableEnded) exchange.end(new TurngateError("cancelled", "The caller left"));
    };
    socket.once("close", leave);
    exchanges.add(exchange);
    try {
      if (closing !== undefined) throw closing;
      await answer(request, response, exchange);
    } catch (cause) {
      sendError(response, failureOf(reportFailure(stop.signal.aborted ? stop.signal.reason : cause)));
    } finally {
      clearInterval(processing);
      socket.off("close", leave);
      exchanges.delete(exchange);
    }
  }

  return {
    take(request: IncomingMessage, response: ServerResponse): boolean {
      if (!request.url?.startsWith(GATEWAY_PREFIX)) return false;
      serve(request, response).catch(() => response.destroy());
      return true;
    },
    async close(): Promise<void> {
      closing = new TurngateError("shutting_down", "The server is shutting down: try again when it is back");
      places.close(closing);
      for (const exchange of exchanges) exchange.end(closing);
      await Promise.allSettled(inferences);
      await gate.close();
      upstreams.close();
    },
  };
}
