import { waitMessages } from "@turngate/contracts";
import type { Quota } from "../state/model.ts";
import type { Limit } from "./limit.ts";

export const concurrency: Limit<Quota> = (state, quota, _turn, kept) => {
  const limit = quota.maxConcurrent;
  const used = quota.holders.size;
  if (limit === undefined || used + kept.slots < limit) return undefined;
  return {
    reason: `${quota.kind}_limit`,
    message: () => waitMessages.concurrency(quota.label, used, limit, Math.max(0, limit - used)),
    setting: "maxConcurrent",
    retryAtMs: Infinity,
    waitMs: (ahead) =>
      quota.durations.untilFreedMs(ahead + 1 + Math.max(0, used - limit), quota.holders, state.time.nowMs),
    blockedBy: quota.holders,
  };
};
