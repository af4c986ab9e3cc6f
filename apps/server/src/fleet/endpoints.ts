import type { AdmissionService } from "@turngate/admission";
import { type Input, type OperationName, ROUTES, STREAM_ROUTES, type StreamName } from "@turngate/contracts";
import { decodeHostReport, decodeOrigin, invalid } from "@turngate/contracts/schemas";
import { readJsonObject } from "../body.ts";
import { sendEvents } from "../event-stream.ts";
import { ALREADY_SENT, json, whenClientLeaves } from "../replies.ts";
import type { Endpoint, Exchange } from "../router.ts";
import type { Forwarded } from "./forward.ts";
import { noLeader } from "./route.ts";

async function readForwarded({ request }: Exchange, known: object): Promise<Forwarded> {
  const { name, input, origin, options } = await readJsonObject(request);
  if (typeof name !== "string" || !Object.hasOwn(known, name)) {
    throw invalid(["name"], "is not a call that this leader knows: run one release on every host");
  }
  return { name, input, origin: decodeOrigin(origin), options } as Forwarded;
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
      const { name, input, origin, options } = await readForwarded(exchange, ROUTES);
      const signal = name === "wait" ? whenClientLeaves(exchange.response) : undefined;
      const transport = service.transportFor(origin);
      return json(
        200,
        await transport.call(name as OperationName, input as Input<OperationName>, { ...options, signal }),
      );
    }),
    endpoint("stream", async (exchange, service) => {
      const { name, input, origin } = await readForwarded(exchange, STREAM_ROUTES);
      const gone = whenClientLeaves(exchange.response);
      const items = service.transportFor(origin).stream(name as StreamName, input as Input<StreamName>, gone);
      await sendEvents(exchange.response, items, gone);
      return ALREADY_SENT;
    }),
    endpoint("report", async ({ request }, service) =>
      json(200, await service.report(decodeHostReport(await readJsonObject(request)))),
    ),
  ];
}
