import type { TimelineDetail } from "@turngate/contracts";
import { useRef } from "react";
import { call } from "../api.ts";
import { nowMs } from "../feed/store.ts";
import { type Polled, usePolled } from "../turns/use-polled.ts";
import { lengthOf, type Period, periodLink } from "./period.ts";
import { tip } from "./tip.tsx";

/** Each read goes back this far into the last, since a command's end is noticed some time after it. */
const OVERLAP_MS = 15_000;
/** After this long all is read again, which drops what the server has pruned or would leave out. */
const WHOLE_EVERY_MS = 300_000;

/** What is new stands in for all that the old says of the same time. */
function merge(old: TimelineDetail, fresh: TimelineDetail, periodMs: number): TimelineDetail {
  const fromMs = fresh.toMs - periodMs;
  const isOnlyOld = (atMs = Infinity): boolean => atMs >= fromMs && atMs < fresh.fromMs;
  return {
    fromMs,
    toMs: fresh.toMs,
    bars: [...old.bars.filter(({ endedMs }) => isOnlyOld(endedMs)), ...fresh.bars],
    truncated: old.truncated || fresh.truncated,
    memory: [
      ...old.memory
        .filter((stretch) => stretch.toMs >= fromMs && stretch.fromMs < fresh.fromMs)
        .flatMap((stretch) => {
          const nextMs = fresh.memory.find(({ host }) => host === stretch.host)?.fromMs ?? Infinity;
          return stretch.fromMs < nextMs ? { ...stretch, toMs: Math.min(stretch.toMs, nextMs) } : [];
        }),
      ...fresh.memory,
    ],
    acts: [...old.acts.filter(({ atMs }) => isOnlyOld(atMs)), ...fresh.acts],
  };
}

/** Reads a period whole, and from then on only its newest seconds. While something is pointed at, the picture stands still. */
export function useDetail(period: Period): Polled<TimelineDetail> {
  const key = periodLink(period);
  const periodMs = lengthOf(period);
  const { untilMs } = period;
  const last = useRef<{ key: string; detail: TimelineDetail; wholeAtMs: number }>(undefined);
  async function read(): Promise<TimelineDetail> {
    const old = last.current?.key === key ? last.current : undefined;
    const missingMs = Math.ceil(Math.max(0, nowMs.get() - (old?.detail.toMs ?? 0))) + OVERLAP_MS;
    if (old !== undefined && tip.get() !== null) return old.detail;
    const isPart =
      old !== undefined &&
      untilMs === undefined &&
      missingMs < periodMs &&
      nowMs.get() - old.wholeAtMs < WHOLE_EVERY_MS;
    const fresh = await call("timelineDetail", { periodMs: isPart ? missingMs : periodMs, untilMs });
    if (old !== undefined && tip.get() !== null) return old.detail;
    // A page that was asleep knows the time too late to ask for enough.
    if (isPart && fresh.fromMs > old.detail.toMs) return old.detail;
    const detail = isPart ? merge(old.detail, fresh, periodMs) : fresh;
    last.current = { key, detail, wholeAtMs: isPart ? old.wholeAtMs : fresh.toMs };
    return detail;
  }
  return usePolled(key, read, untilMs === undefined ? 1000 : 30_000);
}
