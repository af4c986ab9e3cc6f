import { formatBytes, waitMessages } from "@turngate/contracts";
import type { Host } from "../state/model.ts";
import type { Limit } from "./limit.ts";

/** While the guard finds memory about to run out, nothing new is admitted. A pause has a bound, and so has this wait. */
export const memoryShortage: Limit<Host> = (_state, { settings, monitor: { guard } }) => {
  if (!guard.isShort || !settings.memory.guard) return undefined;
  const message = (): string => {
    const { culprit, paused: [first] = [] } = guard;
    if (culprit !== null) return waitMessages.guard(`${culprit.name} has taken ${formatBytes(culprit.bytes)}`);
    return waitMessages.guard(
      first ? `${first.sighting.label} is paused at ${formatBytes(first.bytes)}` : "a command is growing",
    );
  };
  return { reason: "host_memory", message, retryAtMs: Infinity, setting: "memory.guard" };
};
