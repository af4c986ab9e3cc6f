import {
  type Input,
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
} from "@turngate/contracts";
import { asClientSees } from "./client-view.ts";
import { holdOpen, holdOpenOrThrow } from "./descriptors.ts";
import { asItIs, endWithToken, sendEvents } from "./events/stream.ts";
import { makeInputReader } from "./input.ts";
import { isLocalCaller } from "./local-caller.ts";
import { checkOwnProcess } from "./own-process.ts";
import { preferredWaitMs } from "./prefer.ts";
import { ALREADY_SENT, json, whenClientLeaves } from "./replies.ts";
import type { Endpoint, Exchange } from "./router.ts";
import { serveWait } from "./wait.ts";

function endpointOf({ method, path, operatorOnly }: Route, handle: Endpoint["handle"]): Endpoint {
  return { method, path, access: operatorOnly ? "operator" : "client", handle };
}

function shownTo({ role }: Exchange): (output: object) => object {
  return role === "operator" ? asItIs : asClientSees;
}

function inTraceOf({ request }: Exchange, spec: TurnSpec): TurnSpec {
  const traceparent = parseTraceparent(request.headers.traceparent);
  return traceparent === undefined || parseTraceparent(spec.traceparent) ? spec : { ...spec, traceparent };
}

/** Waits for the start too, if the caller prefers that and a descriptor can be spared. */
async function submit(transport: Transport, input: Input<"submit">, exchange: Exchange): Promise<Output<"submit">> {
  const { request, response, role } = exchange;
  if (input.startNow === true && role !== "operator") {
    const message = "startNow is the operator's alone: leave it out, or use the token in operator.token";
    throw new TurngateError("forbidden", message, { field: "startNow" });
  }
  const { turn, created } = await transport.call("submit", inTraceOf(exchange, input));
  const timeoutMs = turn.state === "waiting" ? preferredWaitMs(request.headers.prefer) : undefined;
  if (timeoutMs === undefined || holdOpen(response) !== undefined) return { turn, created };
  const signal = whenClientLeaves(response);
  // The turn is stored whatever becomes of the wait, and its caller must learn its id.
  return { turn: await transport.call("wait", { id: turn.id, timeoutMs }, { signal }).catch(() => turn), created };
}

function operationEndpoint(transport: Transport, name: OperationName): Endpoint {
  const readInput = makeInputReader(name, ROUTES[name]);
  return endpointOf(ROUTES[name], async (exchange) => {
    const input = await readInput(exchange);
    const show = shownTo(exchange);
    const namesProcess = input.pid !== undefined && input.pid !== null;
    if (namesProcess && (name === "submit" || name === "renew")) await checkOwnProcess(exchange, input.pid);
    // Another machine's pid would be taken for a stranger's.
    if (name === "owner" && !isLocalCaller(exchange.request)) input.pid = undefined;
    if (name === "submit") {
      const { turn, created } = await submit(transport, input, exchange);
      return json(created ? 201 : 200, show(turn));
    }
    const given = input as Input<OperationName>;
    const output =
      name === "wait"
        ? serveWait(transport, given as Input<"wait">, exchange)
        : transport.call(name, given, { operatedBy: exchange.operatedBy });
    return json(200, show(await output));
  });
}

function streamEndpoint(transport: Transport, name: StreamName): Endpoint {
  const readInput = makeInputReader(name, STREAM_ROUTES[name]);
  return endpointOf(STREAM_ROUTES[name], async (exchange) => {
    const input = (await readInput(exchange)) as Input<typeof name>;
    holdOpenOrThrow(exchange.response);
    const gone = whenClientLeaves(exchange.response);
    // A worker stays attached only by renewing, which takes a token each time.
    if (name === "events") endWithToken(exchange);
    await sendEvents(exchange.response, transport.stream(name, input, gone), gone, shownTo(exchange));
    return ALREADY_SENT;
  });
}

/** One endpoint for each row of the tables of routes. */
export function apiEndpoints(transport: Transport): Endpoint[] {
  return [
    ...(Object.keys(ROUTES) as OperationName[]).map((name) => operationEndpoint(transport, name)),
    ...(Object.keys(STREAM_ROUTES) as StreamName[]).map((name) => streamEndpoint(transport, name)),
  ];
}
