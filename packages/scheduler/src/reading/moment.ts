import type { TimelineHost, TimelinePoint } from "@turngate/contracts";
import { timestamp } from "../clocks/timestamp.ts";
import { take } from "../collections/take.ts";
import { isSilent } from "../limits/silence.ts";
import { isCoolingDown } from "../quotas/cooldown.ts";
import type { Host, Lane } from "../state/model.ts";
import type { State } from "../state/state.ts";
import { laneShortage } from "./explain.ts";
import { memoryStatus, nextOn } from "./hosts.ts";

/** Of lanes, of quotas and of the groups that wait for a reason of their own, only so many each are looked at. */
const MAX_LOOKED_AT = 500;
const MAX_HOSTS = 50;
const MAX_COOLING_DOWN = 5;

/** Turns that were not looked at are taken to wait for the same reasons as the rest, in proportion. */
function waitingByReason(state: State, lanes: Lane[]): TimelinePoint["waiting"] {
  const groups = [
    ...take(state.ownDepths.values(), MAX_LOOKED_AT),
    ...lanes
      .filter(({ head }) => !head.resuming)
      .map((lane) => ({ reason: laneShortage(state, lane).reason, count: lane.turns.size })),
  ].filter(({ count }) => count > 0);
  const scale = state.counts.waiting / groups.reduce((sum, { count }) => sum + count, 0);
  const waiting: TimelinePoint["waiting"] = {};
  let seen = 0;
  for (const { reason, count } of groups) {
    // Rounding the running total keeps the sum exact.
    waiting[reason] = (waiting[reason] ?? 0) + Math.round((seen + count) * scale) - Math.round(seen * scale);
    seen += count;
  }
  return waiting;
}

function coolingDown({ quotas, time }: State, lanes: Lane[]): string[] {
  const providers = [...lanes.flatMap(({ head }) => head.quotas), ...take(quotas.values(), MAX_LOOKED_AT)]
    .filter((quota) => isCoolingDown(quota, time.nowMs))
    .map(({ provider, name }) => provider ?? name);
  return take(new Set(providers), MAX_COOLING_DOWN).sort();
}

function hostMoment(state: State, host: Host): TimelineHost {
  const { label: name, monitor, started } = host;
  if (isSilent(state, host)) return { name, started: started.size, pressure: "unknown", readings: {}, memory: null };
  const memory = memoryStatus(state, host, nextOn(state, host));
  return {
    name,
    started: started.size,
    pressure: monitor.pressure,
    readings: Object.fromEntries(monitor.signals.map((signal) => [signal.name, signal.value])),
    memory: memory && {
      totalBytes: memory.totalBytes,
      usedBytes: memory.totalBytes - memory.availableBytes,
      promisedBytes: memory.promisedBytes,
      reserveBytes: Math.max(memory.floorBytes, memory.reserveBytes) + memory.toolRoomBytes,
    },
  };
}

/** The present, for the timeline. Its cost does not grow with what waits. */
export function momentOf(state: State): TimelinePoint {
  const lanes = take(state.lanes.all.values(), MAX_LOOKED_AT);
  return {
    at: timestamp(state.time.wallMs),
    running: state.counts.running,
    suspended: state.counts.suspended,
    waiting: waitingByReason(state, lanes),
    paused: state.settings.paused,
    coolingDown: coolingDown(state, lanes),
    hosts: take(state.hosts.values(), MAX_HOSTS).map((host) => hostMoment(state, host)),
  };
}
