import { byFlow } from "../order/shares.ts";
import type { Host, Lane, LiveTurn } from "../state/model.ts";
import type { State } from "../state/state.ts";
import { update } from "../turns/indexes.ts";

// Aging.
//
// Requests and blocking children have their parent's age, a retry keeps its own, and tools go first. So a long-lived
// turn could put newcomers ahead of a waiting turn for ever. Each such start counts against the turn of the same priority
// and tenant that has waited longest at the scope, and after MAX_PASSES that turn is overdue, and goes first. A parent's
// host slot stays kept for its child even so.
//
// Other priorities and tenants have their shares. But a host shares out its tools apart from its turns, so a tool counts
// against a turn of any of them. It takes no slot, and so passes no turn that waits only for one.

export const MAX_PASSES = 16;

/** Call just before a start. Gives the turns that it has passed once too often. */
export function countPasses(turn: LiveTurn, host: Host): LiveTurn[] {
  if (turn.parent === null && !turn.progress.returned && turn.kind !== "tool") return [];
  const passed = new Set<Lane>();
  const place = turn.kind === "tool" ? host.tools : host;
  for (const scope of turn.kind === "request" || turn.isNestedTool ? turn.quotas : [...turn.quotas, place]) {
    const waiter = scope.waiters.firstFrom({ level: turn.level, tenant: turn.tenant, arrival: 0 });
    if (waiter !== undefined && byFlow(waiter, turn) === 0 && waiter.arrival < turn.arrival) passed.add(waiter);
  }
  // A started turn's tools use the room that was left for them, and so pass no turn on the host.
  const short = turn.kind === "tool" && turn.parent === null ? host.shortOfRoom.first : undefined;
  if (short !== undefined && short.arrival < turn.arrival) passed.add(short);
  return [...passed].filter((lane) => ++lane.passes >= MAX_PASSES).map(({ head }) => head);
}

export function makeOverdue(state: State, turn: LiveTurn): void {
  if (turn.lane === null || turn.overdue) return;
  update(state, turn, (progress) => {
    progress.overdue = true;
  });
}
