import { waitMessages } from "@turngate/contracts";
import type { Host } from "../state/model.ts";
import type { State } from "../state/state.ts";
import type { Limit } from "./limit.ts";

const SILENT_AFTER_MS = 3500;

export function isSilent({ presence, time }: State, host: Host): boolean {
  return host.label !== presence.localHost && time.nowMs - host.monitor.reportedAtMs >= SILENT_AFTER_MS;
}

/** Nothing starts on a host that has stopped reporting, or has yet to. */
export const silence: Limit<Host> = (state, host) => {
  if (!isSilent(state, host)) return undefined;
  return { reason: "host_load", message: () => waitMessages.hostSilent(host.label), retryAtMs: Infinity };
};
