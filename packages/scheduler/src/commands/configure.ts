import { type Settings, settingsOfHost } from "@turngate/contracts";
import { pauseOf } from "../limits/pause.ts";
import { rejoinLines } from "../line/lines.ts";
import { isHeldUp } from "../line/overdue.ts";
import { reconfigureQuota } from "../quotas/registry.ts";
import type { State } from "../state/state.ts";
import { releaseWhere } from "../turns/reservations.ts";

/** Pauses and weights bear on every lane, wherever it is parked. */
function reviewLanes(state: State): void {
  const { lanes, pauseWaitlist, time } = state;
  while (pauseWaitlist.size > 0) lanes.wake(pauseWaitlist);
  for (const lane of lanes.all.values()) {
    lane.waits.follow(pauseOf(state, lane.head)?.reason ?? lane.waitlist?.waits ?? "starting", time.nowMs);
  }
  rejoinLines(state);
}

/** The caller has validated the settings, and stores them in the same commit. */
export function configure(state: State, settings: Settings): void {
  const before = state.settings;
  state.settings = settings;
  if (before.paused !== settings.paused || JSON.stringify(before.tenants) !== JSON.stringify(settings.tenants)) {
    reviewLanes(state);
  }
  releaseWhere(state, (turn) => isHeldUp(state, turn));
  for (const quota of state.quotas.values()) reconfigureQuota(state, quota);
  for (const [name, host] of state.hosts) {
    host.settings = settingsOfHost(settings, name);
    host.monitor.judgeBy(host.settings.pacing);
    host.revision++;
  }
}
