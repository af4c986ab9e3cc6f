import type { Kept } from "../limits/limit.ts";
import { byRank, isAhead } from "../order/rank.ts";
import type { Host, LiveTurn, Quota, Scope } from "../state/model.ts";
import { placementsOf } from "../state/placement.ts";
import type { State } from "../state/state.ts";

// What a scope keeps from one turn, for others. It is all that a limit learns of the order.

/** How many tools that wait for a pool are looked past, for one that waits for the host. */
const LOOKAHEAD_TOOLS = 64;

function reserverAhead({ reservedFor }: Scope, turn: LiveTurn): LiveTurn | undefined {
  return reservedFor !== null && isAhead(reservedFor, turn) ? reservedFor : undefined;
}

export function keptOnQuota(quota: Quota, turn: LiveTurn): Kept {
  const reserver = reserverAhead(quota, turn);
  const heavierThan = (tokens: number): LiveTurn | undefined => {
    const found = quota.estimates.firstHeavierThan(tokens, reserver);
    return found !== undefined && isAhead(found, turn) ? found : undefined;
  };
  return { reserver, slots: reserver === undefined ? 0 : 1, heavierThan };
}

/** A started turn's tool is work that has begun, and goes before every new turn, even one that is overdue. */
function goesBefore(a: LiveTurn, b: LiveTurn): boolean {
  if (a.kind === b.kind) return isAhead(a, b);
  return (a.kind === "tool" ? a : b).parent === null ? isAhead(a, b) : a.kind === "tool";
}

/** The first tool in line that waits for nothing but the host, if it goes before this turn. It needs no lapse, since it always starts. */
function toolAhead(
  line: Iterable<LiveTurn>,
  turn: LiveTurn,
  isReady: (tool: LiveTurn) => boolean,
): LiveTurn | undefined {
  let seen = 0;
  for (const tool of line) {
    if (tool === turn || ++seen > LOOKAHEAD_TOOLS) return undefined;
    if (goesBefore(tool, turn) && isReady(tool)) return tool;
  }
  return undefined;
}

export function keptOnHost(state: State, host: Host, turn: LiveTurn, hasQuotas: (tool: LiveTurn) => boolean): Kept {
  const isReady = (tool: LiveTurn): boolean =>
    placementsOf(state, tool).some((each) => each.host === host) && hasQuotas(tool);
  const placed = toolAhead(host.tools.inLine, turn, isReady);
  const floating = toolAhead(state.floatingTools, turn, isReady);
  const tool = placed && floating && byRank(floating, placed) < 0 ? floating : (placed ?? floating);
  const reserver = host.reservedFor !== null && goesBefore(host.reservedFor, turn) ? host.reservedFor : undefined;
  // A lender's child may be waiting for a quota that is held above this one.
  if (turn.isBlockingChild && turn.isBelowToolOrRequest)
    return { reserver, tool, slots: reserver === undefined ? 0 : 1 };
  // A parent's slot is kept for its child, so that work which has begun finishes before more begins.
  const lent = host.lenders.countBefore({ age: turn.age, seq: 0 });
  const isLent = reserver?.isBlockingChild && reserver.age < turn.age && host.lenders.has(reserver.parent as LiveTurn);
  return { reserver, tool, slots: lent + (reserver === undefined || isLent ? 0 : 1) };
}
