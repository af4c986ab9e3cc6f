import { waitMessages } from "@turngate/contracts";
import type { LiveTurn } from "../live-turn.ts";
import { keeperAhead, keeperRelentsAtMs } from "./keeper.ts";
import type { HostLimit } from "./limit.ts";
import { isLastResort } from "./pacing.ts";

function* withKeeper(keeper: LiveTurn, started: Iterable<LiveTurn>): IterableIterator<LiveTurn> {
  yield keeper;
  yield* started;
}

/** The cap on running turns, less the slots kept for older work. */
export const capacity: HostLimit = (state, host, turn) => {
  const cap = host.settings.maxRunningTurns;
  if (cap === null) return undefined;
  let kept = 0;
  let keeper: LiveTurn | undefined;
  if (host.slots < cap && !isLastResort(host, turn)) {
    keeper = keeperAhead(state, host, turn);
    // A blocking child's slot is its parent's, which the lenders count already.
    kept = host.lenders.countBefore({ age: turn.age, seq: 0 }) + (keeper && !keeper.isBlockingChild ? 1 : 0);
  }
  if (host.slots + kept < cap) return undefined;
  return {
    reason: "capacity",
    message: () => waitMessages.capacity(host.slots, cap, Math.min(kept, cap - host.slots)),
    retryAtMs: kept > 0 ? keeperRelentsAtMs(state, host, turn) : Infinity,
    waitMs: (ahead) => host.durations.untilFreedMs(ahead + 1 + Math.max(0, host.slots - cap), cap),
    blockedBy: keeper === undefined ? host.started : withKeeper(keeper, host.started),
  };
};
