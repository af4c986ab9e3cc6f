import type { Kept } from "../limits/limit.ts";
import { isAhead } from "../order/rank.ts";
import type { Host, LiveTurn, Quota } from "../state/model.ts";

// What a scope keeps from one turn, for others. It is all that a limit learns of the order.

const NOTHING: Kept = { reservers: [], slots: 0 };

export function keptOnQuota(quota: Quota, turn: LiveTurn): Kept {
  if (quota.reservers.length === 0) return NOTHING;
  const reservers = quota.reservers.filter((each) => isAhead(each, turn));
  return { reservers, slots: reservers.length };
}

/** A started turn's tool goes before every turn, even an overdue one, which may be waiting for that very turn to end. */
function goesBefore(a: LiveTurn, b: LiveTurn): boolean {
  return a.kind === b.kind || !(a.kind === "tool" ? a : b).hasBegun ? isAhead(a, b) : a.kind === "tool";
}

/** A turn that lacks only the host needs no slot kept, since it is first for the next. It would be kept from a prompt. */
const keepsSlot = ({ quotas, progress }: LiveTurn): boolean =>
  quotas.some(({ key }) => progress.reservation?.scopes.includes(key));

export function keptOnHost(host: Host, turn: LiveTurn): Kept {
  // A new turn leaves a suspended parent's slot to its child. Otherwise, while the children's provider is full, every
  // waiting parent would start and be suspended, and all their memory would be in use at once.
  const lent = turn.kind === "turn" && !turn.hasBegun && !turn.overdue ? host.lenders.size : 0;
  if (lent === 0 && host.reservers.length === 0) return NOTHING;
  const reservers = host.reservers.filter((each) => goesBefore(each, turn));
  const hasLentSlot = ({ parent }: LiveTurn): boolean => lent > 0 && parent !== null && host.lenders.has(parent);
  const own = reservers.filter((each) => each.kind === turn.kind && keepsSlot(each) && !hasLentSlot(each));
  return { reservers, slots: lent + own.length };
}
