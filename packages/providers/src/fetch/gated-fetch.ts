import { hasCode, named, ROUTES, type Settings, type Transport, TurngateError } from "@turngate/contracts";
import { errorReply, failureOf } from "../calls/errors.ts";
import { Inference, type InferenceParts } from "../calls/inference.ts";
import { makeServices, type ServiceOptions, type Services } from "../calls/services.ts";
import type { Dialect } from "../dialects/dialect.ts";
import { inferenceDialect, isReading } from "../dialects/index.ts";
import { canonicalPath } from "../path.ts";
import type { HeaderValues } from "../replies/header-values.ts";
import { FetchedCall } from "./fetched-call.ts";
import type { Fetch } from "./upstream.ts";

type FetchInput = Parameters<Fetch>[0];
type Calls = Pick<Transport, "call">;

interface GateParts extends Pick<ServiceOptions, "transport" | "asLastAttempt" | "labelSecret"> {
  /** Calls `watcher` when `signal` aborts, until the function that it returns is called. */
  watchAbort(signal: AbortSignal, watcher: () => void): () => void;
}

interface CallParts extends Pick<InferenceParts, "provider" | "pools" | "findOwner" | "runRequest"> {
  /** What sends the call. */
  fetch: Fetch;
}

/** A client's token may report no rates and no windows. Once the service has said so, it is not asked again. */
function withoutForbidden(transport: Calls): Calls {
  const refusals = new Map<string, unknown>();
  return {
    call: (name, input) =>
      refusals.has(name)
        ? Promise.reject(refusals.get(name))
        : transport.call(name, input).catch((error) => {
            if (ROUTES[name].operatorOnly && hasCode(error, "forbidden")) refusals.set(name, error);
            throw error;
          }),
  };
}

/** The API of a call that is gated. It leaves the body unread, so that any other call can be sent as it came. */
function dialectOf(input: FetchInput, init: RequestInit | undefined): Dialect | undefined {
  const request = input instanceof Request ? input : undefined;
  const method = (init?.method ?? request?.method ?? "GET").toUpperCase();
  if (isReading(method, Boolean(init?.body ?? request?.body))) return undefined;
  return inferenceDialect(canonicalPath(new URL(request?.url ?? String(input)).pathname));
}

const headersOf = (input: FetchInput, init: RequestInit | undefined): HeaderValues =>
  Object.fromEntries(new Headers(init?.headers ?? (input instanceof Request ? input.headers : {})));

/** Makes the calls of all of one gate's `fetch` functions, which share what they learn. */
export class GatedFetch {
  private readonly services: Services;
  private readonly watchAbort: GateParts["watchAbort"];
  /** A request's signal follows its caller's only for as long as the request is kept. */
  private readonly inputs = new Map<FetchedCall, FetchInput>();

  constructor(parts: GateParts) {
    this.services = makeServices({ ...parts, transport: withoutForbidden(parts.transport) });
    this.watchAbort = parts.watchAbort;
  }

  /** Not an async function, and no closure here may see the promise: either would keep a dropped response alive. */
  fetch(parts: CallParts, input: FetchInput, init: RequestInit | undefined): Promise<Response> {
    const dialect = dialectOf(input, init);
    if (dialect === undefined) return parts.fetch.call(undefined, input, init);
    const signal = init?.signal === undefined && input instanceof Request ? input.signal : init?.signal;
    signal?.throwIfAborted();
    const call = new FetchedCall();
    const response = call.response();
    const unwatch =
      signal &&
      this.watchAbort(signal, () => {
        call.stop.abort(signal.reason);
        call.reject(signal.reason);
      });
    this.inputs.set(call, input);
    call.done = this.prepare(call, dialect, parts, input, init)
      .then((inference) => inference.run())
      .catch((thrown) => {
        const cause = call.stop.signal.aborted ? call.stop.signal.reason : thrown;
        // An SDK takes a rejection for a network's failure, hides its message, and always tries again.
        if (cause instanceof TurngateError) call.answer(errorReply(dialect, headersOf(input, init), failureOf(cause)));
        else call.reject(cause);
      })
      .catch((cause) => call.reject(cause))
      .finally(() => {
        // Nothing is left to answer a call that was stopped just as it started.
        call.reject(call.stop.signal.reason);
        unwatch?.();
        this.inputs.delete(call);
      });
    return response;
  }

  /** The body is read whole, for the estimate and so that the call can be sent again. */
  private async prepare(
    call: FetchedCall,
    dialect: Dialect,
    { fetch, ...parts }: CallParts,
    input: FetchInput,
    init: RequestInit | undefined,
  ): Promise<Inference> {
    const { services } = this;
    const { provider } = parts;
    const request = new Request(input, { ...init, signal: null });
    const { url, method, redirect } = request;
    const [body, settings]: [ArrayBuffer, Settings] = await Promise.all([
      request.arrayBuffer(),
      services.transport.call("settings", {}),
    ]);
    const headers = Object.fromEntries(request.headers);
    call.outgoing = {
      provider,
      idleTimeoutMs: named(settings.providers, provider)?.idleTimeoutMs,
      send: (signal) => fetch(url, { ...init, method, headers, body, redirect, signal }),
    };
    const sent = { dialect, path: new URL(url).pathname, headers, bytes: Buffer.from(body) };
    const account = services.labels.of(headers, url);
    return new Inference(services, sent, { ...parts, account, settings, channel: call, call: call.stop });
  }
}
