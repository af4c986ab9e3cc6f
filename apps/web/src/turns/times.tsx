import { formatDuration, formatSpan, spansOf, type Turn } from "@turngate/contracts";
import type { ReactNode } from "react";
import { useCell } from "../cell.ts";
import { nowMs } from "../feed/store.ts";

// These follow the clock themselves, so that a tick renders no row.

export function Since({ time }: { time: string }): ReactNode {
  return formatDuration(useCell(nowMs) - Date.parse(time));
}

export function Ran({ turn }: { turn: Turn }): ReactNode {
  return formatSpan(spansOf(turn, useCell(nowMs)).ranMs ?? 0);
}

/** The time of day, with the date unless that is today's. */
export function Clock({ time }: { time: string }): ReactNode {
  const date = new Date(time);
  const isToday = date.toDateString() === new Date(useCell(nowMs)).toDateString();
  return (
    <time dateTime={time} title={date.toLocaleString()}>
      {isToday ? date.toLocaleTimeString() : date.toLocaleString()}
    </time>
  );
}

export function Until({ time }: { time: string }): ReactNode {
  const leftMs = Date.parse(time) - useCell(nowMs);
  return leftMs > 0 ? `in about ${formatDuration(leftMs)}` : "soon";
}
