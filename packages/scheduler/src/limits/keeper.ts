import type { Host } from "../host.ts";
import { byPriority, type LiveTurn } from "../live-turn.ts";
import { placementsOf } from "../placement.ts";
import type { State } from "../state.ts";
import { memoryClaim } from "./claims.ts";
import { isCoolingDown } from "./cooldown.ts";
import { isPaused } from "./pause.ts";

/** The older turn for which this host keeps its next start from `turn`, if there is one. */
export function keeperAhead(state: State, host: Host, turn: LiveTurn): LiveTurn | undefined {
  const keeper = state.turnInLine(state.queue.keeperId);
  if (keeper === undefined || byPriority(keeper, turn) >= 0) return undefined;
  if (placementsOf(state, keeper)[0]?.host !== host || isPaused(state, keeper)) return undefined;
  if (keeper.quotas.some((quota) => isCoolingDown(quota, state.time.nowMs))) return undefined;
  // A turn that is too large lets smaller ones by now and then, and they need its slot to get by.
  const claim = memoryClaim(state, host, turn);
  return claim?.claimant === keeper && !claim.isKept ? undefined : keeper;
}

/** When `keeperAhead` may let go with nothing but time passing. */
export function keeperRelentsAtMs(state: State, host: Host, turn: LiveTurn): number {
  return memoryClaim(state, host, turn)?.endsAtMs ?? Infinity;
}
