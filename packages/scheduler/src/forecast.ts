import type { Host } from "./host.ts";
import type { LiveTurn } from "./live-turn.ts";
import type { State } from "./state.ts";

const GIB = 2 ** 30;

export function floorBytes(host: Host, totalBytes: number): number {
  return host.settings.memory.floorBytes ?? Math.min(2 * GIB, Math.round(totalBytes / 10));
}

/** What is left for new turns, or `undefined` where memory cannot be read. */
export function spareBytes(host: Host): number | undefined {
  const memory = host.monitor.memory;
  if (memory === null) return undefined;
  return memory.availableBytes - host.promisedBytes - floorBytes(host, memory.totalBytes);
}

export function expectedBytes(_state: State, host: Host, turn: LiveTurn): number {
  const quarter = Math.round((host.monitor.memory?.totalBytes ?? Infinity) / 4);
  return turn.spec.memoryBytes ?? host.settings.memory.defaultTurnBytes ?? Math.min(GIB, quarter);
}

/** What a started turn is still expected to take, beyond what the last sample saw. */
export function promiseOf(state: State, host: Host, turn: LiveTurn): number {
  const rampEndsAtMs = (turn.progress.startedAtMs ?? 0) + host.settings.memory.rampMs;
  return host.monitor.sampledAtMs > rampEndsAtMs ? 0 : expectedBytes(state, host, turn);
}

export function refreshPromises(state: State, host: Host): void {
  host.promisedBytes = 0;
  for (const turn of host.started) {
    turn.promisedBytes = promiseOf(state, host, turn);
    host.promisedBytes += turn.promisedBytes;
  }
}
