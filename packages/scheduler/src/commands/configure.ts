import { type Settings, settingsOfHost } from "@turngate/contracts";
import { eachInSlices, type Slices } from "../collections/slices.ts";
import { pauseOf } from "../limits/pause.ts";
import { rejoinLines } from "../line/lines.ts";
import { isHeldUp } from "../line/overdue.ts";
import { reconfigureQuota } from "../quotas/registry.ts";
import type { State } from "../state/state.ts";
import { releaseWhere } from "../turns/reservations.ts";

/** Pauses and weights bear on every lane, wherever it is parked. */
function* reviewLanes(state: State): Slices {
  const { lanes, pauseWaitlist, time } = state;
  while (pauseWaitlist.size > 0) lanes.wake(pauseWaitlist);
  yield* eachInSlices(lanes.all.values(), (lane) => {
    lane.waits.follow(pauseOf(state, lane.head)?.reason ?? lane.waitlist?.waits ?? "starting", time.nowMs);
  });
  yield* rejoinLines(state);
}

/** The caller has validated the settings, and stores them in the same commit. */
export function* configure(state: State, settings: Settings): Slices {
  const before = state.settings;
  state.settings = settings;
  if (before.paused !== settings.paused || JSON.stringify(before.tenants) !== JSON.stringify(settings.tenants)) {
    yield* reviewLanes(state);
  }
  releaseWhere(state, (turn) => isHeldUp(state, turn));
  yield* eachInSlices(state.quotas.values(), (quota) => reconfigureQuota(state, quota));
  for (const [name, host] of state.hosts) {
    host.settings = settingsOfHost(settings, name);
    host.monitor.judgeBy(host.settings.pacing);
    host.revision++;
  }
}
