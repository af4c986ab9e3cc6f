import { formatDuration } from "@turngate/contracts";
import type { ReactNode } from "react";
import { nowMs } from "../feed/store.ts";
import { lengthOf, type Period, periodLink, type Scale, SHORTEST_MS } from "./period.ts";

const LENGTHS = new Map([
  [60_000, "1 minute"],
  [300_000, "5 minutes"],
  [900_000, "15 minutes"],
  [3_600_000, "1 hour"],
  [21_600_000, "6 hours"],
  [86_400_000, "24 hours"],
]);

/** A period that reaches the present follows it. */
function go({ periodMs, untilMs = Infinity }: Period): void {
  location.hash = periodLink({ periodMs, untilMs: untilMs < nowMs.get() ? untilMs : undefined });
}

export function PeriodControls({ period, scale }: { period: Period; scale: Scale | undefined }): ReactNode {
  const { periodMs, untilMs } = period;
  const spanMs = periodMs ?? (scale ? scale.toMs - scale.fromMs : lengthOf(period));
  const move = (by: number): void => go({ periodMs: spanMs, untilMs: (untilMs ?? nowMs.get()) + by * spanMs });
  // The middle stays where it is, unless the period follows the present.
  const zoom = (by: number): void =>
    go({ periodMs: spanMs * by, untilMs: untilMs && untilMs + (spanMs * (by - 1)) / 2 });
  // A disabled button would lose the keyboard's focus.
  const button = (name: string, path: string, act: () => void, isOff = false): ReactNode => (
    <button
      type="button"
      className="button icon"
      aria-label={name}
      title={name}
      aria-disabled={isOff}
      onClick={() => isOff || act()}
    >
      <svg viewBox="0 0 24 24" aria-hidden="true">
        <path d={path} />
      </svg>
    </button>
  );
  return (
    <div className="row periods">
      <select
        className="input"
        aria-label="Period"
        value={periodMs ?? ""}
        onChange={({ target }) => go(target.value ? { periodMs: Number(target.value), untilMs } : {})}
      >
        <option value="">Recent work</option>
        {periodMs !== undefined && !LENGTHS.has(periodMs) && (
          <option value={periodMs}>{formatDuration(periodMs)}</option>
        )}
        {Array.from(LENGTHS, ([ms, name]) => (
          <option key={ms} value={ms}>
            {name}
          </option>
        ))}
      </select>
      {button("Earlier", "M14 6l-6 6 6 6", () => move(-0.5))}
      {button("Later", "M10 6l6 6-6 6", () => move(0.5), untilMs === undefined)}
      {button("Zoom out", "M6 12h12", () => zoom(2))}
      {button("Zoom in", "M6 12h12M12 6v12", () => zoom(0.5), spanMs <= SHORTEST_MS)}
      <button type="button" className="button" aria-disabled={untilMs === undefined} onClick={() => go({ periodMs })}>
        Now
      </button>
    </div>
  );
}
