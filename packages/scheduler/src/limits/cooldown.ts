import { waitMessages } from "@turngate/contracts";
import { cooldownEndsAtMs, DOUBLING_MS, startedAfter } from "../quotas/cooldown.ts";
import type { Quota } from "../state/model.ts";
import type { Limit } from "./limit.ts";

/** Nothing starts during a cooldown. Then one probe does, and the number in flight doubles from there. */
export const cooldown: Limit<Quota> = ({ time: { nowMs } }, quota) => {
  const current = quota.record.cooldown;
  if (current === undefined || nowMs >= cooldownEndsAtMs(current)) return undefined;
  if (nowMs < current.untilMs) {
    const message = (): string => waitMessages.cooldown(quota.label, current.untilMs - nowMs);
    return {
      reason: "cooldown",
      message,
      retryAtMs: current.untilMs,
      isLasting: true,
      waitMs: (ahead) => current.untilMs - nowMs + Math.ceil(Math.log2(ahead + 1)) * DOUBLING_MS,
    };
  }
  if (current.probedAtMs === undefined) return undefined;
  const seconds = Math.floor((nowMs - current.probedAtMs) / DOUBLING_MS);
  const allowance = 2 ** (seconds + current.successes);
  if (quota.holders.size < allowance) return undefined;
  const probes = [...quota.holders].filter((holder) => startedAfter(current, holder));
  if (probes.length < allowance) return undefined;
  return {
    reason: "cooldown",
    message: () => waitMessages.rampingUp(quota.label),
    retryAtMs: current.probedAtMs + (seconds + 1) * DOUBLING_MS,
    blockedBy: probes,
  };
};
