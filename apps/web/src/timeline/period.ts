import type { TimelineDetail } from "@turngate/contracts";

export const SHORTEST_MS = 1000;
const HOUR_MS = 3_600_000;
const LONGEST_MS = 168 * HOUR_MS;
const SHORTEST_FIT_MS = 15_000;

/** What the address asks for. With no length it is the last hour, from its first work on. With no end it follows the present. */
export interface Period {
  periodMs?: number;
  untilMs?: number;
}

/** The time that is drawn. */
export interface Scale {
  fromMs: number;
  toMs: number;
}

const bounded = (periodMs: number): number => Math.round(Math.min(LONGEST_MS, Math.max(SHORTEST_MS, periodMs)));

/** From an address such as `#/timeline?seconds=300&until=2027-01-01T12:00:00.000Z`. What cannot be read is left out. */
export function periodOf(hash: string): Period {
  const parameters = new URLSearchParams(/\?(.*)/.exec(hash)?.[1]);
  const seconds = Number(parameters.get("seconds"));
  const untilMs = Date.parse(parameters.get("until") ?? "");
  return { periodMs: seconds > 0 ? bounded(seconds * 1000) : undefined, untilMs: untilMs >= 0 ? untilMs : undefined };
}

export function periodLink({ periodMs, untilMs }: Period): string {
  const parts = [
    periodMs !== undefined && `seconds=${bounded(periodMs) / 1000}`,
    untilMs !== undefined && `until=${new Date(Math.max(0, untilMs)).toISOString()}`,
  ].filter(Boolean);
  return parts.length === 0 ? "#/timeline" : `#/timeline?${parts.join("&")}`;
}

/** A period around this time, with a margin at each end. */
export function zoomLink({ fromMs, toMs }: Scale, margin = 0): string {
  const periodMs = bounded((toMs - fromMs) * (1 + 2 * margin));
  return periodLink({ periodMs, untilMs: (fromMs + toMs + periodMs) / 2 });
}

export const lengthOf = ({ periodMs }: Period): number => periodMs ?? HOUR_MS;

export function scaleOf({ fromMs, toMs, bars }: TimelineDetail, isFitted: boolean): Scale {
  if (!isFitted) return { fromMs, toMs };
  const firstMs = bars.reduce((first, { submittedMs }) => Math.min(first, submittedMs), toMs);
  return { fromMs: Math.max(fromMs, toMs - Math.max(SHORTEST_FIT_MS, (toMs - firstMs) * 1.03)), toMs };
}

/** How far along the scale a time is, from 0 to 1. */
export const shareAt = ({ fromMs, toMs }: Scale, atMs: number): number =>
  Math.min(1, Math.max(0, (atMs - fromMs) / (toMs - fromMs)));
