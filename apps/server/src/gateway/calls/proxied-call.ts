import type { ServerResponse } from "node:http";
import { hasCode, TurngateError } from "@turngate/contracts";
import type { Gate } from "@turngate/gate";
import {
  type Channel,
  type Dialect,
  Inference,
  type InferenceParts,
  type Repeat,
  type Services,
  type UpstreamReply,
  type WholeReply,
} from "@turngate/providers";
import { headersForCaller, poolsOf } from "../headers.ts";
import type { HeldBody } from "../held-bodies.ts";
import { relay } from "../relay.ts";
import type { Outgoing, Upstreams } from "../upstream.ts";

/** Short, so that the slots of a server that crashed come free soon after its restart. */
export const LEASE_MS = 10_000;

interface GatewayServices extends Services {
  gate: Gate;
  upstreams: Upstreams;
}

interface Parts extends Pick<InferenceParts, "account" | "settings" | "findOwner" | "call"> {
  dialect: Dialect;
  outgoing: Outgoing;
  /** Where the call goes by the settings of this moment. Rejects if the provider no longer has an upstream. */
  locate(): Promise<Outgoing>;
  body: HeldBody;
  response: ServerResponse;
}

/** An inference that came over HTTP. While it waits, its caller may leave and come back on another connection. */
export class ProxiedCall implements Channel {
  readonly inference: Inference;
  private readonly services: GatewayServices;
  private readonly parts: Parts;
  private readonly cameAtMs = performance.now();
  /** Whether the gateway has put the request on hold. Holds and releases are chained on this, so they run in order. */
  private isHeld = Promise.resolve(false);

  constructor(services: GatewayServices, parts: Parts) {
    const { account, settings, findOwner, call, dialect, outgoing, body, response } = parts;
    this.services = services;
    this.parts = parts;
    const onConnection = (connected: boolean): void => {
      // A call that still waits is better retried by its client than held through an outage of the store.
      if (connected || this.inference.isUpstream) return;
      call.abort(new TurngateError("storage_failed", "The queue cannot be stored just now: try again"));
    };
    const sent = { dialect, path: outgoing.path, headers: response.req.headers, bytes: body.bytes };
    this.inference = new Inference(services, sent, {
      provider: outgoing.provider,
      pools: poolsOf(response.req),
      account,
      settings,
      channel: this,
      findOwner,
      runRequest: (options, work) => services.gate.request({ leaseMs: LEASE_MS, onConnection, ...options }, work),
      call,
    });
  }

  hasCallerLeft(): boolean {
    return this.parts.response.req.socket.destroyed;
  }

  /** A call that has waited reads the settings again, since they may have changed. */
  async send(repeat: Repeat, hasWaited: boolean): Promise<UpstreamReply> {
    const { body, call, locate } = this.parts;
    const outgoing = hasWaited ? await locate() : this.parts.outgoing;
    outgoing.headers["content-length"] = body.bytes.length;
    outgoing.headers["accept-encoding"] = "identity";
    const reply = await this.services.upstreams.send(outgoing, body.bytes, call.signal, repeat);
    return {
      status: reply.statusCode ?? 0,
      headers: reply.headers,
      headersForCaller: () => headersForCaller(reply),
      chunks: () => reply,
      discard: () => reply.destroy(),
      relay: (copy) => {
        body.release();
        return relay(reply, this.parts.response, copy);
      },
    };
  }

  answer({ status, headers, bytes }: WholeReply): void {
    this.parts.response.writeHead(status, headers).end(bytes);
  }

  hasWaitedFor(ms: number): boolean {
    return this.inference.isWaiting && !this.parts.response.headersSent && performance.now() - this.cameAtMs >= ms;
  }

  /** Holds the request while its caller is away. One that the operator holds already is left for them to release. */
  setAside(): void {
    const { id } = this.inference;
    this.changeHold(async () => {
      if ((await this.services.transport.call("get", { id })).held) return false;
      return (await this.services.transport.call("hold", { id })).held;
    });
  }

  resume(response: ServerResponse): void {
    const { id } = this.inference;
    this.parts.response = response;
    this.changeHold(async (isHeld) => isHeld && (await this.services.transport.call("unhold", { id })).held);
  }

  /** If the change fails, the call is ended: it may have started with nobody to answer, or would stay on hold for ever. */
  private changeHold(change: (isHeld: boolean) => Promise<boolean>): void {
    this.isHeld = this.isHeld.then(change).catch((cause) => {
      if (!hasCode(cause, "wrong_state") || this.hasCallerLeft()) this.parts.call.abort(cause);
      return false;
    });
  }
}
