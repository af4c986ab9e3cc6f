import type { AdmissionService } from "@turngate/admission";
import {
  type Input,
  isJsonObject,
  type OperationName,
  ROUTES,
  STREAM_ROUTES,
  type StreamName,
  toProblem,
} from "@turngate/contracts";
import { decodeHostReport, decodeOrigin, invalid } from "@turngate/contracts/schemas";
import { readJsonObject } from "../http/body.ts";
import { holdOpenOrThrow } from "../http/descriptors.ts";
import { endWithToken, sendEvents } from "../http/events/stream.ts";
import { ALREADY_SENT, json, whenClientLeaves } from "../http/replies.ts";
import type { Endpoint, Exchange } from "../http/router.ts";
import { serveWait } from "../http/wait.ts";
import { reportFailure } from "../telemetry/defects.ts";
import { type Answer, CALLS_PER_BATCH } from "./batcher.ts";
import type { Forwarded } from "./forward.ts";
import { noLeader } from "./route.ts";

function decodeForwarded({ name, input, origin, options }: Record<string, unknown>, known: object): Forwarded {
  if (typeof name !== "string" || !Object.hasOwn(known, name)) {
    throw invalid(["name"], "is not a call that this leader knows: run one release on every host");
  }
  return { name, input, origin: decodeOrigin(origin), options } as Forwarded;
}

function carryOut(service: AdmissionService, { name, input, origin, options }: Forwarded): Promise<unknown> {
  return service.transportFor(origin).call(name as OperationName, input as Input<OperationName>, options);
}

async function answerOne(service: AdmissionService, call: Record<string, unknown>): Promise<Answer> {
  try {
    return { output: await carryOut(service, decodeForwarded(call, ROUTES)) };
  } catch (cause) {
    return { problem: toProblem(reportFailure(cause)) };
  }
}

/** What the other servers of a fleet call. One that does not lead refuses, so that no call goes round in a circle. */
export function fleetEndpoints(leading: () => AdmissionService | undefined): Endpoint[] {
  const endpoint = (
    name: string,
    handle: (exchange: Exchange, service: AdmissionService) => ReturnType<Endpoint["handle"]>,
  ): Endpoint => ({
    method: "POST",
    path: `/v1/fleet/${name}`,
    access: "operator",
    handle(exchange: Exchange): ReturnType<Endpoint["handle"]> {
      const service = leading();
      if (service === undefined) throw noLeader();
      return handle(exchange, service);
    },
  });

  return [
    endpoint("call", async (exchange, service) => {
      const call = decodeForwarded(await readJsonObject(exchange.request), ROUTES);
      if (call.name !== "wait") return json(200, await carryOut(service, call));
      return json(200, await serveWait(service.transportFor(call.origin), call.input as Input<"wait">, exchange));
    }),
    endpoint("calls", async ({ request }, service) => {
      const { calls } = await readJsonObject(request);
      if (!Array.isArray(calls) || calls.length > CALLS_PER_BATCH || !calls.every(isJsonObject)) {
        throw invalid(["calls"], `must be a list of at most ${CALLS_PER_BATCH} calls`);
      }
      return json(200, { answers: await Promise.all(calls.map((call) => answerOne(service, call))) });
    }),
    endpoint("stream", async (exchange, service) => {
      const { name, input, origin } = decodeForwarded(await readJsonObject(exchange.request), STREAM_ROUTES);
      holdOpenOrThrow(exchange.response);
      const gone = whenClientLeaves(exchange.response);
      const items = service.transportFor(origin).stream(name as StreamName, input as Input<StreamName>, gone);
      if (name === "events") endWithToken(exchange);
      await sendEvents(exchange.response, items, gone);
      return ALREADY_SENT;
    }),
    endpoint("report", async ({ request }, service) =>
      json(200, await service.report(decodeHostReport(await readJsonObject(request)))),
    ),
  ];
}
