import type { ReactNode, Ref } from "react";
import { type Scale, shareAt } from "./period.ts";
import { toTheMinute, toTheSecond, toTheTenth, withDay } from "./words.ts";

const LABEL_PX = 84;
const DAY_MS = 86_400_000;
const STEPS_MS = [
  0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10_800, 21_600, 43_200, 86_400,
].map((seconds) => seconds * 1000);

function formatFor(stepMs: number, spanMs: number): (atMs: number) => string {
  if (stepMs < 60_000) return stepMs < 1000 ? toTheTenth : toTheSecond;
  return spanMs >= DAY_MS ? withDay : toTheMinute;
}

/** The times of day. `ref` gets the element that is as wide as every line of bars. */
export function Axis({ scale, width, ref }: { scale: Scale; width: number; ref: Ref<HTMLDivElement> }): ReactNode {
  const spanMs = scale.toMs - scale.fromMs;
  const stepMs = STEPS_MS.find((each) => (width * each) / spanMs >= LABEL_PX) ?? 3 * DAY_MS;
  const zoneMs = new Date(scale.toMs).getTimezoneOffset() * 60_000;
  const firstMs = Math.ceil((scale.fromMs - zoneMs) / stepMs) * stepMs + zoneMs;
  const ticks = Array.from({ length: Math.ceil(spanMs / stepMs) }, (_, index) => firstMs + index * stepMs);
  return (
    <div className="axis lined muted" aria-hidden="true">
      <span />
      <div ref={ref}>
        {ticks
          .filter((atMs) => width * (1 - shareAt(scale, atMs)) >= LABEL_PX * 0.7)
          .map((atMs) => (
            <span key={atMs} style={{ left: width * shareAt(scale, atMs) }}>
              {formatFor(stepMs, spanMs)(atMs)}
            </span>
          ))}
      </div>
    </div>
  );
}
