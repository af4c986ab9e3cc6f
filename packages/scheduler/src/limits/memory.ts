import { waitMessages } from "@turngate/contracts";
import { expectedBytes, spareBytes } from "../forecast.ts";
import { memoryClaim, orSpellEnd } from "./claims.ts";
import { keeperAhead, keeperRelentsAtMs } from "./keeper.ts";
import type { HostLimit } from "./limit.ts";
import { isLastResort, nextPacedStartAtMs } from "./pacing.ts";

/** A turn starts only if it is expected to fit beside what started turns have yet to take. */
export const memory: HostLimit = (state, host, turn) => {
  const { paceByHostLoad, memory: settings } = host.settings;
  const spare = paceByHostLoad && settings.forecast ? spareBytes(host) : undefined;
  if (spare === undefined) return undefined;
  // With nothing running, nothing will make room, so waiting longer cannot help.
  let unstallsAtMs = host.running === 0 ? nextPacedStartAtMs(host) : Infinity;
  // That start is kept like a slot, or younger turns could take it whenever an older one lacks a quota.
  if (state.time.nowMs >= unstallsAtMs && !isLastResort(host, turn) && keeperAhead(state, host, turn) !== undefined) {
    unstallsAtMs = keeperRelentsAtMs(state, host, turn);
  }
  if (state.time.nowMs >= unstallsAtMs) return undefined;

  const needed = expectedBytes(state, host, turn);
  // Finishing a child frees its parent's memory too, which is what the older turn waits for.
  const claim = turn.isBlockingChild ? undefined : memoryClaim(state, host, turn);
  const claimed = claim?.isKept ? expectedBytes(state, host, claim.claimant) : 0;
  if (needed + claimed <= spare) return undefined;
  return {
    reason: "host_memory",
    message: () => (needed > spare ? waitMessages.memory(needed, spare) : waitMessages.memoryKept(claimed)),
    retryAtMs: orSpellEnd(unstallsAtMs, claim),
    waitMs: (ahead) =>
      host.running === 0
        ? unstallsAtMs - state.time.nowMs + ahead * host.settings.pacing.intervalMs
        : host.durations.untilFreedMs(ahead + 1, host.running),
    blockedBy: needed <= spare && claim !== undefined ? [claim.claimant] : host.started,
    passable: spare >= 0,
  };
};
