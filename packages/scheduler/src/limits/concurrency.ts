import { waitMessages } from "@turngate/contracts";
import { orSpellEnd, quotaClaim } from "./claims.ts";
import type { QuotaLimit } from "./limit.ts";

export const concurrency: QuotaLimit = (state, quota, turn) => {
  const limit = quota.maxConcurrent;
  if (limit === undefined) return undefined;
  const used = quota.holders.size;
  const claim = used === limit - 1 ? quotaClaim(state, quota, turn) : undefined;
  const kept = claim?.isKept ? 1 : 0;
  if (used + kept < limit) return undefined;
  return {
    reason: `${quota.kind}_limit`,
    message: () => waitMessages.concurrency(quota.label, used, limit, kept),
    retryAtMs: orSpellEnd(Infinity, claim),
    waitMs: (ahead) => quota.durations.untilFreedMs(ahead + 1 + Math.max(0, used - limit), limit),
    blockedBy: quota.holders,
  };
};
