import * as http from "node:http";
import * as https from "node:https";
import { setTimeout as pause } from "node:timers/promises";
import { type MachineService, processesNamedBy } from "@turngate/admission";
import {
  BOUNDS,
  type CallOptions,
  type HostOrders,
  type Input,
  messageOf,
  type OperationName,
  type Origin,
  type Output,
  type StreamName,
  TurngateError,
  travelsInClear,
} from "@turngate/contracts";
import { decodeInput } from "@turngate/contracts/schemas";
import { readEvents, readReply } from "@turngate/gate";
import { makeBatcher } from "./batcher.ts";
import { type LeaderRoute, noLeader } from "./route.ts";

const REPLY_TIMEOUT_MS = 10_000;
/** Longer than the longest wait, and than the gap between a stream's heartbeats. */
const HELD_TIMEOUT_MS = BOUNDS.waitCallMs + REPLY_TIMEOUT_MS;
/** Two servers learn of new tokens up to half a second apart. */
const TOKEN_TRIES = 20;
const TOKEN_RETRY_MS = 100;
/** What every turn calls, and one commit answers. A wait goes alone, since only its connection's end can end it. */
const BATCHED: ReadonlySet<OperationName> = new Set(["submit", "acknowledge", "renew", "backoff", "finish"]);

/** A call that one server of a fleet passes to the leader. */
export interface Forwarded {
  name: OperationName | StreamName;
  input: unknown;
  origin: Origin;
  options?: Omit<CallOptions, "signal">;
}

/** The route to a leader elsewhere. `close` cuts off every open exchange, as a frozen leader would never answer them. */
export function forwardTo(
  url: string,
  token: () => string,
  machine: MachineService,
  plainHttp = false,
): LeaderRoute & { close(): void } {
  const client = url.startsWith("https:") ? https : http;
  // Stated, so that `NODE_TLS_REJECT_UNAUTHORIZED` has no say.
  const agent = new client.Agent({ keepAlive: true, rejectUnauthorized: true });
  const isRefused = travelsInClear(url) && !plainHttp;
  let isClosed = false;

  const postOnce = (path: string, body: string, timeout: number, signal?: AbortSignal): Promise<http.IncomingMessage> =>
    new Promise((resolve, reject) => {
      // A destroyed agent would open a new connection, which nothing would cut off.
      if (isClosed) throw noLeader();
      if (isRefused) {
        const advice = "have it advertise an https URL, or start this server with --plain-http too";
        throw new TurngateError(
          "storage_failed",
          `The token would go to the fleet's leader at ${url} in clear: ${advice}`,
        );
      }
      const headers = { authorization: `Bearer ${token()}`, "content-type": "application/json" };
      const request = client.request(
        `${url}/v1/fleet/${path}`,
        { method: "POST", agent, headers, timeout, signal },
        resolve,
      );
      request.on("timeout", () => request.destroy(new Error("no answer in time"))).on("error", reject);
      request.end(body);
    });

  /** A call whose token was refused has done nothing, so any may be sent again. */
  const post: typeof postOnce = async (...call) => {
    for (let tries = 1; ; tries++) {
      const reply = await postOnce(...call);
      if (reply.statusCode !== 401 || tries === TOKEN_TRIES) return reply;
      reply.resume();
      await pause(TOKEN_RETRY_MS);
    }
  };

  const explain = (cause: unknown): TurngateError =>
    cause instanceof TurngateError
      ? cause
      : new TurngateError(
          "storage_failed",
          `The fleet's leader at ${url} cannot be reached (${messageOf(cause)}); check its --advertise address${client === https ? " and its certificate" : ""}`,
        );

  async function exchange<Reply>(
    path: string,
    body: string,
    timeout: number = REPLY_TIMEOUT_MS,
    signal?: AbortSignal,
  ): Promise<Reply> {
    try {
      const reply = await post(path, body, timeout, signal);
      return (await readReply(reply.statusCode ?? 0, reply)) as Reply;
    } catch (cause) {
      signal?.throwIfAborted();
      throw explain(cause);
    }
  }

  const sendInBatch = makeBatcher((body) => exchange("calls", body));

  return {
    close(): void {
      isClosed = true;
      agent.destroy();
    },
    report: (report) => exchange<HostOrders>("report", JSON.stringify(report)),
    transport: {
      async call<Name extends OperationName>(name: Name, raw: Input<Name>, { signal, ...options }: CallOptions = {}) {
        const input = decodeInput(name, raw);
        const origin = { host: machine.name, ...(await processesNamedBy(machine, name, input)) };
        const body: Forwarded = { name, input, origin, options };
        if (BATCHED.has(name)) return sendInBatch(body) as Promise<Output<Name>>;
        const timeout = name === "wait" ? HELD_TIMEOUT_MS : REPLY_TIMEOUT_MS;
        return exchange<Output<Name>>("call", JSON.stringify(body), timeout, signal);
      },

      async *stream<Name extends StreamName>(name: Name, raw: Input<Name>, signal?: AbortSignal) {
        const body: Forwarded = { name, input: decodeInput(name, raw), origin: { host: machine.name } };
        try {
          const reply = await post("stream", JSON.stringify(body), HELD_TIMEOUT_MS, signal);
          if (reply.statusCode !== 200) await readReply(reply.statusCode ?? 0, reply);
          yield* readEvents(reply) as AsyncIterable<Output<Name>>;
        } catch (cause) {
          if (!signal?.aborted) throw explain(cause);
        }
      },
    },
  };
}
