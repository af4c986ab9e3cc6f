import type { LiveTurn } from "../state/model.ts";
import type { State } from "../state/state.ts";

// When a started turn's time is up. What follows is in stops.ts.

/** Call after each change of a turn's record. The run's clock stands still while the turn is suspended. */
export function keepRunClock({ awakeMs }: State, { spec: { runTimeoutMs }, progress }: LiveTurn): void {
  if (runTimeoutMs === undefined) return;
  const { state, timesOutAtAwakeMs: atMs, runLeftMs = runTimeoutMs } = progress;
  const leftMs = atMs === undefined ? runLeftMs : atMs - awakeMs;
  progress.timesOutAtAwakeMs = state === "running" ? awakeMs + leftMs : undefined;
  progress.runLeftMs = state === "suspended" ? leftMs : undefined;
}

/** A turn that was suspended only after its time was up gains nothing by that. */
export function runEndsAtMs({ awakeMs }: State, { progress }: LiveTurn): number {
  const { timesOutAtAwakeMs, runLeftMs = Infinity } = progress;
  return timesOutAtAwakeMs ?? (runLeftMs <= 0 ? awakeMs + runLeftMs : Infinity);
}

export const graceMsOf = ({ settings }: State, { spec }: LiveTurn): number => spec.stopGraceMs ?? settings.stopGraceMs;

const canBeIdle = ({ progress }: LiveTurn): boolean =>
  progress.state === "running" && progress.evictAtAwakeMs === undefined;

/** Call after each change of a turn's record. A change is no sign of work, so a turn that goes on running keeps its count. */
export function keepIdleClock(state: State, turn: LiveTurn): void {
  if (!canBeIdle(turn)) state.idleTimeouts.set(turn, undefined);
}

/** A sign of work. Like a lease, it is not stored, and the count begins anew after a restart. */
export function touch(state: State, turn: LiveTurn): void {
  const { idleTimeoutMs } = turn.spec;
  if (idleTimeoutMs === undefined || !canBeIdle(turn)) return;
  state.idleTimeouts.set(turn, state.presence.nowMs + idleTimeoutMs);
}

export function watchTimeouts(state: State, turn: LiveTurn): void {
  state.runTimeouts.set(turn, turn.progress.evictAtAwakeMs ?? runEndsAtMs(state, turn));
  if (state.idleTimeouts.of(turn) === Infinity) touch(state, turn);
}
