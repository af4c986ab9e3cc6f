import { waitMessages } from "@turngate/contracts";
import { forecastOf } from "../hosts/forecast.ts";
import { isLightTool, isToolAtWork } from "../hosts/measurement.ts";
import type { Resource } from "../hosts/resources.ts";
import type { Host, LiveTurn } from "../state/model.ts";
import type { State } from "../state/state.ts";
import type { Kept, Limit } from "./limit.ts";
import { isFirstTool, isIdle, isKeptFor, nextPacedStartAtMs, takesKeptRoom } from "./pacing.ts";

/** A turn that needs less CPU than this harms nobody, so it waits for the CPU no longer than a pacing interval. */
const SLIGHT_CORES = 0.25;

/** Other load on the CPU is most likely a build, whose end makes room. The tool may as well wait for that as be paused. */
function firstToolAtMs({ settings: { memory }, monitor }: Host, { progress }: LiveTurn, { name }: Resource): number {
  return name === "memory" && memory.guard && monitor.cpuBusy
    ? (progress.submittedAtMs ?? -Infinity) + memory.maxPauseMs
    : -Infinity;
}

/** When a turn starts although it does not fit, since waiting longer cannot make room. */
function unstallsAtMs(state: State, host: Host, turn: LiveTurn, kept: Kept, resource: Resource): number {
  if (turn.kind === "tool") return isFirstTool(state, host, kept) ? firstToolAtMs(host, turn, resource) : Infinity;
  const isSlight = resource.name === "cpu" && forecastOf(state, host, resource).expectedOf(turn) < SLIGHT_CORES;
  // An idle host allows one start an interval. A reservation covers that too.
  const isFirst = !isKeptFor("turn", kept) || takesKeptRoom(state, host, turn);
  if (isFirst && isSlight) return nextPacedStartAtMs(host);
  // Nothing holds prompts back for a turn, so they would keep the host from ever being idle.
  const isIdleEnough = isIdle(state, host, turn.hasLongWaited ? -Infinity : Infinity);
  return isFirst && isIdleEnough && (turn.hasLongWaited || !isToolAtWork(state, host))
    ? nextPacedStartAtMs(host)
    : Infinity;
}

/** A turn or a tool starts only if it is expected to fit beside what the started ones have yet to take. */
export function room(resource: Resource): Limit<Host> {
  const { label, format } = resource;
  return (state, host, turn, kept) => {
    if (!host.settings.paceByHostLoad || !resource.isForecast(host.settings)) return undefined;
    const forecast = forecastOf(state, host, resource);
    const left = forecast.roomFor(turn);
    const needed = forecast.expectedOf(turn);
    // Finishing a child frees its parent's memory too, which is what the reserver waits for.
    const ahead = kept.reservers.filter((each) => !turn.isBlockingChild || each.kind === "tool" || each.hasLongWaited);
    // What takes none of a resource that has no floor does it no harm. But one that has long waited may need an idle host.
    if (left === undefined || (needed === 0 && left.floor === 0 && !ahead.some((each) => each.hasLongWaited)))
      return undefined;
    const { spare, floor, available } = left;
    if (isLightTool(state, turn) && (resource.name === "cpu" || needed <= available - floor)) return undefined;
    // A reserver may also have to leave more than this turn does, for its risk and its tools.
    const margin = Math.max(0, ...ahead.map((each) => spare - (forecast.roomFor(each)?.spare ?? spare)));
    const keptAmount = ahead.reduce((sum, each) => sum + forecast.expectedOf(each), margin);
    const retryAtMs = needed + keptAmount <= spare ? -Infinity : unstallsAtMs(state, host, turn, kept, resource);
    if (state.time.nowMs >= retryAtMs) return undefined;

    const { holders, durations } = turn.kind === "tool" ? host.tools : host;
    return {
      reason: resource.reason,
      message: () =>
        needed > spare
          ? waitMessages.noRoom(label, format(needed), format(Math.max(0, spare)))
          : waitMessages.roomKept(label, ahead[0]?.kind ?? "turn", format(keptAmount)),
      retryAtMs,
      setting: resource.setting,
      lacking: needed > spare ? { host, name: resource.name } : undefined,
      waitMs: (place) =>
        retryAtMs < Infinity
          ? retryAtMs - state.time.nowMs + place * host.settings.pacing.intervalMs
          : durations.untilFreedMs(place + 1, holders, state.time.nowMs),
      blockedBy: needed > spare ? host.started : ahead,
      passable: floor === 0 || available - forecast.promised >= floor,
    };
  };
}
