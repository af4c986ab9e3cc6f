import { CALLER_HEADERS, refusalInside } from "@turngate/contracts";
import type { SettingsCache } from "../settings-cache.ts";
import type { ServerLog } from "../telemetry/log.ts";
import { isLocalCaller } from "./local-caller.ts";
import { headerText } from "./request-headers.ts";
import type { Endpoint, Exchange } from "./router.ts";

/** The label of the session or turn inside which the caller says that it runs. Only the command says. */
async function enclosingWork({ transport }: SettingsCache, { request }: Exchange): Promise<string | undefined> {
  const pid = isLocalCaller(request) ? Number(request.headers[CALLER_HEADERS.pid]) || undefined : undefined;
  const turnId = headerText(request.headers[CALLER_HEADERS.turnId]);
  if (pid === undefined && turnId === undefined) return undefined;
  return (await transport.call("owner", { pid, turnId })).label ?? undefined;
}

/** Refuses an operator's change that comes from inside a session or a turn, unless that is allowed, and then logs whose it is. */
export function guardedFromAgents(endpoint: Endpoint, settings: SettingsCache, log: ServerLog): Endpoint {
  if (endpoint.access !== "operator") return endpoint;
  return {
    ...endpoint,
    async handle(exchange) {
      const operatedBy = await enclosingWork(settings, exchange);
      if (operatedBy === undefined) return endpoint.handle(exchange);
      const isAllowed = (await settings.read(true)).agentsMayOperate;
      log.write("warn", isAllowed ? "operator.from_agent" : "operator.refused", {
        route: `${endpoint.method} ${endpoint.path}`,
        operatedBy,
      });
      if (!isAllowed) throw refusalInside(operatedBy);
      return endpoint.handle({ ...exchange, operatedBy });
    },
  };
}
