import { BOUNDS, type HostReport, TurngateError } from "@turngate/contracts";
import { watchHolder } from "./clocks/leases.ts";
import { guard } from "./guard/guard.ts";
import { forgetEvicted } from "./holders/stops.ts";
import { explainedCores, measure } from "./hosts/measurement.ts";
import { measureSessions, reviewSessions, usesOn } from "./sessions/reports.ts";
import type { Host } from "./state/model.ts";
import { forgetSession } from "./state/session-registry.ts";
import type { State } from "./state/state.ts";

/** A host that has been silent this long, with nothing started on it, is no longer shown. */
const FORGOTTEN_AFTER_MS = 3_600_000;

/** Takes in a host's sample. */
export function observe(state: State, report: HostReport): void {
  const { host: name, sample, ageMs, gone, processes } = report;
  if (!state.hosts.has(name) && state.hosts.size >= BOUNDS.hosts) {
    throw new TurngateError("queue_full", `host: a fleet may have ${BOUNDS.hosts} hosts; start a second fleet`);
  }
  const host = state.host(name);
  const { monitor, settings } = host;
  if (processes !== undefined) monitor.noteListing(processes, state.time.nowMs);
  measureSessions(state, host, report);
  const uses = usesOn(state, host, sample);
  monitor.observe(sample, explainedCores(state, host, uses), settings.pacing, state.time.nowMs - ageMs);
  monitor.heardAtMs = state.presence.nowMs;
  monitor.gone = new Map(gone.map(({ pid, startTime }) => [pid, startTime]));
  measure(state, host, uses, sample);
  reviewSessions(state, host, report);
  guard(state, host, sample, processes !== undefined);
  forgetEvicted(state, host);
  for (const turn of host.measured) watchHolder(state, turn);
}

/** Whether a turn waits on this host that a fresh sample could start. */
export function waitsForRoom(state: State, host: Host): boolean {
  const firsts = Array.from(state.hostWaitlists.values(), ({ first }) => first);
  return firsts.some((lane) => lane?.lastRefusal?.isTooLarge && lane.waitsAt.includes(host));
}

/** A turn that names a forgotten host, or a report from it, brings it back. */
export function forgetSilentHosts(state: State): void {
  const { presence } = state;
  for (const [name, host] of state.hosts) {
    const isNeeded =
      name === presence.localHost ||
      host.started.size + host.reservers.length > 0 ||
      !host.line.isEmpty ||
      !host.tools.line.isEmpty;
    if (isNeeded || presence.nowMs - host.monitor.heardAtMs < FORGOTTEN_AFTER_MS) continue;
    for (const session of state.sessions.on(host)) forgetSession(state, session);
    state.hosts.delete(name);
    presence.monitors.delete(name);
    if (Object.keys(host.record).length > 0) state.journal.entry(host.key, null);
  }
}
