import type { HostSample } from "@turngate/contracts";
import { refreshPromises } from "./forecast.ts";
import type { Host } from "./host.ts";
import { isSilent } from "./limits/silence.ts";
import type { State } from "./state.ts";

/** Takes in a host's sample. Returns whether a turn may now be able to start that could not before. */
export function observe(state: State, host: Host, sample: HostSample, ageMs: number): boolean {
  const { monitor, settings } = host;
  const { pressure, cpuBusy } = monitor;
  const wasSilent = isSilent(state, host);
  monitor.observe(sample, settings.pacing, state.time.nowMs - ageMs);
  for (const [id, bytes] of sample.trees ?? []) {
    const turn = state.turns.get(id);
    if (turn?.host !== host || turn.progress.process === undefined) continue;
    monitor.trees.set(id, { bytes, peakBytes: Math.max(bytes, monitor.trees.get(id)?.peakBytes ?? 0) });
  }
  refreshPromises(state, host);
  const levelsChanged = pressure !== monitor.pressure || cpuBusy !== monitor.cpuBusy;
  return wasSilent || (settings.paceByHostLoad && (levelsChanged || host.record.tooLarge !== undefined));
}

/** Drops a host on which nothing is started. A turn that names it, or a report from it, brings it back. */
export function forgetHost(state: State, host: Host): boolean {
  if (host.started.size > 0) return false;
  state.hosts.delete(host.name);
  state.surroundings.monitors.delete(host.name);
  if (Object.keys(host.record).length > 0) state.journal.entry(host.entryKey, null);
  return true;
}
