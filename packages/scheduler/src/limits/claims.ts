import type { Claim, Host } from "../host.ts";
import { byPriority, type LiveTurn } from "../live-turn.ts";
import type { Quota } from "../quota.ts";
import type { State } from "../state.ts";

// Room that is kept for an older turn. Kept for good, it could deadlock: the turn that would free the rest
// may need it. Never kept, the older turn could starve. So it is kept and released by turns, in spells that
// double in length, until one of them outlasts whatever stands in the way.

const QUOTA_SPELL_MS = 60_000;
const MEMORY_SPELL_INTERVALS = 4;

export interface Spell {
  claimant: LiveTurn;
  isKept: boolean;
  endsAtMs: number;
}

function spellOf(
  state: State,
  claim: Claim | undefined,
  turn: LiveTurn,
  firstMs: number,
  keptFirst: boolean,
): Spell | undefined {
  const claimant = state.turnInLine(claim?.id);
  if (claim === undefined || claimant === undefined || byPriority(claimant, turn) >= 0) return undefined;
  let isKept = keptFirst;
  let endMs = firstMs;
  for (; claim.sinceMs + endMs <= state.time.nowMs; endMs *= 2) isKept = !isKept;
  return { claimant, isKept, endsAtMs: claim.sinceMs + endMs };
}

/** The claim on this quota of the oldest turn, when that needs several at once and keeps missing one. */
export function quotaClaim(state: State, quota: Quota, turn: LiveTurn): Spell | undefined {
  const spell = spellOf(state, state.queue.front, turn, QUOTA_SPELL_MS, false);
  return spell?.claimant.quotas.includes(quota) ? spell : undefined;
}

/** The claim on this host's memory of an older turn that did not fit. */
export function memoryClaim(state: State, host: Host, turn: LiveTurn): Spell | undefined {
  if (host.record.tooLarge === undefined) return undefined;
  const firstMs = Math.max(1000, host.settings.pacing.intervalMs * MEMORY_SPELL_INTERVALS);
  return spellOf(state, host.record.tooLarge, turn, firstMs, true);
}

/** The sooner of a limit's own next change and the end of a spell that keeps room. */
export function orSpellEnd(atMs: number, spell: Spell | undefined): number {
  return spell?.isKept ? Math.min(atMs, spell.endsAtMs) : atMs;
}
