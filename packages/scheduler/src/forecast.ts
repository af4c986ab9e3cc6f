import type { Host } from "./host.ts";
import type { LiveTurn } from "./live-turn.ts";
import { learnPeak, profileNameOf } from "./profiles.ts";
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

export function expectedBytes(state: State, host: Host, turn: LiveTurn): number {
  if (turn.spec.memoryBytes !== undefined) return turn.spec.memoryBytes;
  const name = profileNameOf(turn);
  const quarter = Math.round((host.monitor.memory?.totalBytes ?? Infinity) / 4);
  const fallback = host.settings.memory.defaultTurnBytes ?? Math.min(GIB, quarter);
  if (name === undefined) return fallback;
  // The first turns to end are the small ones, so those still running must be heard too.
  return Math.max(state.profiles.get(name)?.expectedBytes ?? fallback, host.livePeaks.get(name) ?? 0);
}

/** What a started turn is still expected to take, beyond what the last sample saw. */
export function promiseOf(state: State, host: Host, turn: LiveTurn): number {
  const tree = host.monitor.trees.get(turn.id);
  if (tree !== undefined) return Math.max(0, expectedBytes(state, host, turn) - tree.bytes);
  const rampEndsAtMs = (turn.progress.startedAtMs ?? 0) + host.settings.memory.rampMs;
  return host.monitor.sampledAtMs > rampEndsAtMs ? 0 : expectedBytes(state, host, turn);
}

/** Call when anything that `expectedBytes` or `promiseOf` reads has changed. */
export function refreshPromises(state: State, host: Host): void {
  host.livePeaks.clear();
  for (const [id, { peakBytes }] of host.monitor.trees) {
    const turn = state.turns.get(id);
    const name = turn && turn.spec.memoryBytes === undefined ? profileNameOf(turn) : undefined;
    if (name !== undefined) host.livePeaks.set(name, Math.max(peakBytes, host.livePeaks.get(name) ?? 0));
  }
  host.promisedBytes = 0;
  for (const turn of host.started) {
    turn.promisedBytes = promiseOf(state, host, turn);
    host.promisedBytes += turn.promisedBytes;
  }
}

/** Call as a started turn's attempt ends. One that did not complete may have stopped short, so it can only raise the forecast. */
export function closeMeasurement(state: State, turn: LiveTurn, isComplete: boolean): void {
  const { host } = turn;
  const tree = host?.monitor.trees.get(turn.id);
  if (host === null || tree === undefined) return;
  host.monitor.trees.delete(turn.id);
  turn.progress.peakBytes = tree.peakBytes;
  const name = profileNameOf(turn);
  refreshPromises(state, host);
  if (name === undefined || !(isComplete || tree.peakBytes > expectedBytes(state, host, turn))) return;
  learnPeak(state, name, tree.peakBytes);
  for (const each of state.hosts.values()) refreshPromises(state, each);
}
