import { waitMessages } from "@turngate/contracts";
import type { Host, LiveTurn } from "../state/model.ts";
import type { Limit } from "./limit.ts";
import { takesKeptRoom } from "./pacing.ts";

function* withReservers(reservers: readonly LiveTurn[], started: Iterable<LiveTurn>): IterableIterator<LiveTurn> {
  yield* reservers;
  yield* started;
}

/** The cap on running turns. */
export const capacity: Limit<Host> = (state, host, turn, { reservers, slots }) => {
  const cap = host.maxConcurrent;
  if (cap === undefined) return undefined;
  const used = host.holders.size;
  const kept = takesKeptRoom(state, host, turn) ? 0 : Math.max(0, Math.min(slots, cap - used));
  if (used + kept < cap) return undefined;
  return {
    reason: "capacity",
    message: () => waitMessages.capacity(used, cap, kept),
    setting: "maxRunningTurns",
    retryAtMs: Infinity,
    waitMs: (ahead) => host.durations.untilFreedMs(ahead + 1 + Math.max(0, used - cap), host.holders, state.time.nowMs),
    blockedBy: withReservers(kept > 0 ? reservers : [], host.holders),
  };
};

/** The part of the cap that is left to turns which are not interactive. */
export const generalCapacity: Limit<Host> = (state, host, turn, { reservers, slots }) => {
  const { maxConcurrent: limit, holders } = host.general;
  if (limit === undefined || turn.isInteractive) return undefined;
  if (holders.size + (takesKeptRoom(state, host, turn) ? 0 : slots) < limit) return undefined;
  const cap = host.maxConcurrent ?? limit;
  return {
    reason: "capacity",
    message: () => waitMessages.interactiveSlots(host.holders.size, cap, cap - limit),
    setting: "interactiveSlots",
    retryAtMs: Infinity,
    waitMs: (ahead) => host.durations.untilFreedMs(ahead + 1, holders, state.time.nowMs),
    blockedBy: withReservers(holders.size < limit ? reservers : [], holders),
  };
};

/** The cap on running tools. */
export const toolCapacity: Limit<Host> = (state, { tools }, _turn, { slots }) => {
  const { maxConcurrent: cap = Infinity, holders, durations } = tools;
  if (holders.size + slots < cap) return undefined;
  return {
    reason: "tool_limit",
    message: () => waitMessages.toolLimit(holders.size, cap),
    setting: "maxRunningTools",
    retryAtMs: Infinity,
    waitMs: (ahead) => durations.untilFreedMs(ahead + 1 + holders.size - cap, holders, state.time.nowMs),
    blockedBy: holders,
  };
};
