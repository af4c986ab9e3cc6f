import { eachInSlices, type Slices } from "../collections/slices.ts";
import { Host, type Lane, type Line, type LiveTurn, type Scope } from "../state/model.ts";
import { placementsOf } from "../state/placement.ts";
import type { State } from "../state/state.ts";

// Which lines a lane is in. It joins those of all its limits whenever it may have room. It steps out of one when its turn
// comes there while it lacks another limit, so a turn in a day's cooldown is looked at once, and is owed nothing afterwards.

export function lineAt(scope: Scope, { kind }: LiveTurn): Line {
  return scope instanceof Host && kind === "tool" ? scope.tools.line : scope.line;
}

/** The limits of a start on one of these hosts, the widest first. None for a turn that skips them. */
export function scopesOf(turn: LiveTurn, hosts: readonly Host[]): readonly Scope[] {
  if (turn.progress.startNow && !turn.resuming) return [];
  return turn.needsHost ? [...hosts, ...turn.quotas] : turn.quotas;
}

export function joinLines(state: State, lane: Lane): void {
  const { head } = lane;
  const hosts = head.needsHost ? placementsOf(state, head).map(({ host }) => host) : [];
  const weight = state.weightOf(lane.tenant);
  for (const scope of scopesOf(head, hosts)) lane.join(lineAt(scope, head), weight);
}

export function noteRefusal(state: State, lane: Lane, scopes: readonly Scope[]): void {
  const lines = scopes.map((scope) => lineAt(scope, lane.head));
  lane.waitsAt = scopes;
  lane.setRefusedBy(lines);
  lane.setOwedBy([...lane.owedBy.filter((line) => !lines.includes(line)), ...lines]);
  for (const line of lines) lane.join(line, state.weightOf(lane.tenant));
}

/** Call when weights or pauses may have changed. A tenant takes a new weight only once all of its lanes have left. */
export function* rejoinLines(state: State): Slices {
  yield* eachInSlices(state.lanes.all.values(), (lane) => lane.leaveLines());
  yield* eachInSlices(state.lanes.all.values(), (lane) => joinLines(state, lane));
}
