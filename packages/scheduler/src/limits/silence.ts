import { waitMessages } from "@turngate/contracts";
import type { Host } from "../host.ts";
import type { State } from "../state.ts";
import type { HostLimit } from "./limit.ts";

const SILENT_AFTER_MS = 3500;

export function isSilent({ surroundings, time }: State, host: Host): boolean {
  return host.name !== surroundings.localHost && time.nowMs - host.monitor.reportedAtMs >= SILENT_AFTER_MS;
}

/** Nothing starts on a host that has stopped reporting, or has yet to. */
export const silence: HostLimit = (state, host) => {
  if (!isSilent(state, host)) return undefined;
  return { reason: "host_load", message: () => waitMessages.hostSilent(host.name), retryAtMs: Infinity };
};
