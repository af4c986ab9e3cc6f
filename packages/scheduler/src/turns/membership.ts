import { NORMAL } from "../order/rank.ts";
import { Host, type Lane, type LaneShares, type LiveTurn, type Scope } from "../state/model.ts";
import { placementsOf } from "../state/placement.ts";
import type { State } from "../state/state.ts";

// Which lanes compete at which limits. A lane competes at all that it needs, but steps out at one where its go came
// while it lacked another. So a turn in a day's cooldown is looked at once, and is owed nothing afterwards.
// It keeps its place within its flow, though: choice.ts looks at it before a later lane of that flow takes a go.

/** A host keeps separate shares for its tools, which go before its turns. */
function sharesAt(scope: Scope, { kind }: LiveTurn): LaneShares {
  return scope instanceof Host && kind === "tool" ? scope.tools.shares : scope.shares;
}

/** The shares of a start on one of these hosts, the widest first. None for a turn that skips the line. */
export function sharesOf(turn: LiveTurn, hosts: readonly Host[]): LaneShares[] {
  if (turn.resuming || turn.progress.startNow) return [];
  const scopes = turn.kind === "request" || turn.isNestedTool ? turn.quotas : [...hosts, ...turn.quotas];
  return scopes.map((scope) => sharesAt(scope, turn));
}

export function joinAll(state: State, lane: Lane): void {
  if (!state.isShared) return;
  const hosts = placementsOf(state, lane.head).map(({ host }) => host);
  lane.weight = state.weightOf(lane.tenant);
  for (const shares of sharesOf(lane.head, hosts)) lane.join(shares);
}

/** `isRival`: it was tried out of rank, since it was its go. A lane that is still stuck where it was joins nothing anew. */
export function noteRefusal(state: State, lane: Lane, scopes: readonly Scope[], isRival: boolean): void {
  const { head, refusedAt } = lane;
  if (!state.isShared || head.resuming || head.progress.startNow) return;
  lane.setRefusedAt(scopes.map((scope) => sharesAt(scope, head)));
  if (!isRival && lane.refusedAt[0] !== refusedAt[0]) joinAll(state, lane);
  for (const shares of lane.refusedAt) lane.join(shares);
}

/** Call when weights or pauses may have changed. */
export function rejoinAll(state: State): void {
  if (!state.isShared) return;
  // A tenant takes a new weight only once all of its lanes have left.
  for (const lane of state.line.lanes.values()) {
    if (lane.weight !== state.weightOf(lane.tenant)) for (const shares of lane.shares) lane.leave(shares);
  }
  for (const lane of state.line.lanes.values()) joinAll(state, lane);
}

/** Call with each new lane. No shares are kept until one has a priority or a tenant. */
export function welcome(state: State, lane: Lane): void {
  if (state.isShared) joinAll(state, lane);
  if (state.isShared || (lane.level === NORMAL && lane.tenant === "")) return;
  state.isShared = true;
  for (const each of state.line.lanes.values()) noteRefusal(state, each, each.waitsAt, true);
  rejoinAll(state);
}
