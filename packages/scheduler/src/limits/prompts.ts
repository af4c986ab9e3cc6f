import { formatBytes, waitMessages } from "@turngate/contracts";
import { forecastOf } from "../hosts/forecast.ts";
import { MEMORY } from "../hosts/resources.ts";
import type { Host, LiveTurn } from "../state/model.ts";
import type { State } from "../state/state.ts";
import type { Limit } from "./limit.ts";

/** What the host is short of for a prompt, if anything. */
export function promptShortfall(
  state: State,
  host: Host,
  turn: LiveTurn,
): { isSevere: boolean; needed: number; spare: number } | undefined {
  const { settings, monitor } = host;
  if (!settings.paceByHostLoad) return undefined;
  const isSevere = monitor.pressure === "severe" && !monitor.isOnlyIoSevere;
  const forecast = forecastOf(state, host, MEMORY);
  const spare = (settings.memory.forecast ? forecast.roomFor(turn)?.spare : undefined) ?? Infinity;
  const needed = forecast.expectedOf(turn);
  return isSevere || needed > spare ? { isSevere, needed, spare } : undefined;
}

/**
 * A person's prompt waits for the host only while memory pressure is severe, or its own growth does not fit above the
 * floor. Even then one goes ahead each pacing interval, so that a person can always ask an agent to free memory.
 */
export const promptRoom: Limit<Host> = (state, host, turn) => {
  const { settings, monitor, record } = host;
  const shortfall = promptShortfall(state, host, turn);
  if (shortfall === undefined) return undefined;
  const { isSevere, needed, spare } = shortfall;
  const { intervalMs } = settings.pacing;
  const retryAtMs = Math.max(turn.progress.submittedAtMs ?? -Infinity, record.lastPromptAtMs ?? -Infinity) + intervalMs;
  if (state.time.nowMs >= retryAtMs) return undefined;
  return {
    reason: isSevere ? "host_load" : "host_memory",
    message: () =>
      isSevere
        ? waitMessages.hostSevere(monitor.worst)
        : waitMessages.noRoom("memory", formatBytes(needed), formatBytes(Math.max(0, spare))),
    retryAtMs,
    waitMs: (ahead) => retryAtMs - state.time.nowMs + ahead * intervalMs,
    blockedBy: host.started,
    lacking: { host, name: "memory" },
    setting: "pacing.intervalMs",
    passable: true,
    isLasting: true,
  };
};
