import { tenantSettings, waitMessages } from "@turngate/contracts";
import type { LiveTurn } from "../state/model.ts";
import type { State } from "../state/state.ts";
import type { Shortage } from "./limit.ts";

const PAUSED: Shortage = { reason: "paused", message: waitMessages.paused, retryAtMs: Infinity };

/** The pause of all, or of its tenant, that holds a turn. Work already begun goes on, with its requests and blocking children. */
export function pauseOf({ settings }: State, turn: LiveTurn): Shortage | undefined {
  if (turn.parent !== null || turn.resuming) return undefined;
  if (settings.paused) return PAUSED;
  if (!tenantSettings(settings, turn.progress.tenant)?.paused) return undefined;
  return { reason: "tenant_limit", message: () => waitMessages.tenantPaused(turn.tenant), retryAtMs: Infinity };
}

export const isPaused = (state: State, turn: LiveTurn): boolean => pauseOf(state, turn) !== undefined;
