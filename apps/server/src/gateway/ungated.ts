import type { MeterProvider } from "@opentelemetry/api";
import { named, type Settings } from "@turngate/contracts";
import { hasLimit, hasModelLimits } from "@turngate/providers";
import type { ServerLog } from "../telemetry/log.ts";

const MOST_LOGGED_PATHS = 200;
const PATH_LENGTH = 200;
/** A long word with a digit in it, which would make each call's path a new one. */
const ID = /(?=[\w-]{0,200}\d)[\w-]{16,}/g;

export type NoteUngated = (settings: Settings, provider: string, method: string, path: string) => void;

/** Shows the operator the calls that a provider's limits do not reach. */
export function watchUngated(log: ServerLog, meters: readonly MeterProvider[]): NoteUngated {
  const options = { unit: "{call}", description: "Calls that passed the gateway ungated, to a provider with limits" };
  const counters = meters.map((each) => each.getMeter("turngate").createCounter("turngate.gateway.ungated", options));
  const logged = new Set<string>();
  return (settings, provider, method, fullPath) => {
    const own = named(settings.providers, provider) ?? {};
    if (!hasLimit(own) && !hasModelLimits(settings, provider)) return;
    for (const counter of counters) counter.add(1, { "gen_ai.provider.name": provider });
    const path = fullPath.slice(0, PATH_LENGTH).replace(ID, "*");
    const key = `${provider}\n${method} ${path}`;
    if (logged.size >= MOST_LOGGED_PATHS || logged.has(key)) return;
    logged.add(key);
    log.write(method === "GET" ? "info" : "warn", "gateway.ungated", { provider, method, path });
  };
}
