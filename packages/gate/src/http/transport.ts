import {
  BOUNDS,
  type CallOptions,
  DEFAULT_WAIT_CALL_MS,
  type Input,
  messageOf,
  type OperationName,
  type Output,
  parseTraceparent,
  ROUTES,
  type Route,
  STREAM_ROUTES,
  type StreamName,
  type Transport,
  TurngateError,
  type TurnSpec,
  type WaitBody,
} from "@turngate/contracts";
import { watchAbort } from "../abort.ts";
import { closedError } from "../client.ts";
import type { Send } from "../types.ts";
import { readEvents, readReply } from "./decode.ts";
import { howToReach, type Locator } from "./discovery.ts";
import { encodeRequest } from "./encode.ts";

/** How long a server may take over a reply, beyond the time that a `wait` asks it to take. */
const REPLY_TIMEOUT_MS = 15_000;
/** A server writes to a quiet stream every 15 s. */
const STREAM_SILENCE_MS = 45_000;

interface Exchange {
  reply: ReturnType<Send>;
  /** The body, for as long as it keeps coming. Time that the reader takes is not held against the server. */
  whileAlive(body: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array>;
  /** What to throw for something that went wrong on the way. */
  explain(cause: unknown): TurngateError;
  end(): void;
}

function heldMs({ timeoutMs }: WaitBody): number {
  return typeof timeoutMs === "number" ? Math.max(0, Math.min(timeoutMs, BOUNDS.waitCallMs)) : DEFAULT_WAIT_CALL_MS;
}

/** A turn that has no other trace to join takes the one in which this process was started. */
function inProcessTrace(spec: TurnSpec): TurnSpec {
  const traceparent = parseTraceparent(process.env.TRACEPARENT);
  return traceparent === undefined || (spec.traceparent ?? spec.parentId ?? spec.callerId)
    ? spec
    : { ...spec, traceparent };
}

/** `fetch` hides the system's reason in a nested cause. */
function reasonOf(error: unknown): string {
  if (error instanceof Error && error.cause !== undefined) return reasonOf(error.cause);
  return (error as NodeJS.ErrnoException | undefined)?.code ?? messageOf(error);
}

/** Starting a server is no remedy for one whose certificate is refused. */
function adviceFor(reason: string): string {
  return /CERT|SIGNATURE/.test(reason)
    ? "its certificate must be valid and name that host, and NODE_EXTRA_CA_CERTS adds a private authority"
    : howToReach();
}

/** Carries calls over HTTP. Once `closed` aborts, every open exchange is cut off. */
export function createHttpTransport(locator: Locator, send: Send, closed: AbortSignal): Transport {
  function open(route: Route, input: unknown, holdsMs: number, signal: AbortSignal | undefined): Exchange {
    const { path, body } = encodeRequest(route, input);
    const { url, token } = locator.find();
    const headers: Record<string, string> = {};
    if (body !== undefined) headers["content-type"] = "application/json";
    const controller = new AbortController();
    const abort = (): void => controller.abort();
    let timer = setTimeout(abort, REPLY_TIMEOUT_MS + holdsMs);
    const unwatch = [watchAbort(closed, abort), signal && watchAbort(signal, abort)];
    const sendWith = async (bearer: string): ReturnType<Send> =>
      send({
        method: route.method,
        url: url + path,
        headers: { authorization: `Bearer ${bearer}`, ...headers },
        body,
        signal: controller.signal,
      });
    // A stored token may have been rotated since it was read. A call that was refused for it has done nothing.
    const begin = async (): ReturnType<Send> => {
      const reply = await sendWith(token);
      if (reply.status !== 401) return reply;
      locator.forget();
      const found = locator.find();
      if (found.url !== url || found.token === token) return reply;
      await readReply(reply.status, reply.body).catch(() => undefined);
      return sendWith(found.token);
    };
    return {
      reply: begin(),
      async *whileAlive(chunks) {
        for await (const chunk of chunks) {
          clearTimeout(timer);
          yield chunk;
          if (!controller.signal.aborted) timer = setTimeout(abort, STREAM_SILENCE_MS);
        }
      },
      explain(cause) {
        if (closed.aborted) return closedError();
        if (cause instanceof TurngateError) {
          if (cause.code === "unauthorized" || cause.code === "shutting_down") locator.forget();
          return cause;
        }
        locator.forget();
        const message = controller.signal.aborted
          ? `The turngate server at ${url} did not answer in time: check that it is not frozen`
          : `No turngate server answers at ${url} (${reasonOf(cause)}): ${adviceFor(reasonOf(cause))}`;
        return new TurngateError("unreachable", message, { cause });
      },
      end() {
        clearTimeout(timer);
        for (const forget of unwatch) forget?.();
      },
    };
  }

  return {
    async call<Name extends OperationName>(name: Name, input: Input<Name>, { signal }: CallOptions = {}) {
      signal?.throwIfAborted();
      const sent =
        name === "submit"
          ? inProcessTrace(input as TurnSpec)
          : name === "submitAll"
            ? { turns: (input as Input<"submitAll">).turns.map(inProcessTrace) }
            : input;
      const exchange = open(ROUTES[name], sent, name === "wait" ? heldMs(input as WaitBody) : 0, signal);
      try {
        const { status, body } = await exchange.reply;
        const output = await readReply(status, body);
        return (name === "submit" ? { turn: output, created: status === 201 } : output) as Output<Name>;
      } catch (cause) {
        signal?.throwIfAborted();
        throw exchange.explain(cause);
      } finally {
        exchange.end();
      }
    },

    async *stream<Name extends StreamName>(name: Name, input: Input<Name>, signal?: AbortSignal) {
      if (signal?.aborted) return;
      const exchange = open(STREAM_ROUTES[name], input, 0, signal);
      try {
        const { status, body } = await exchange.reply;
        if (status !== 200) await readReply(status, body);
        yield* readEvents(exchange.whileAlive(body)) as AsyncIterable<Output<Name>>;
      } catch (cause) {
        if (!signal?.aborted) throw exchange.explain(cause);
      } finally {
        exchange.end();
      }
    },
  };
}
