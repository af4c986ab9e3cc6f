import type { Time } from "../state.ts";

// Formatting a date costs more than the rest of a turn's view, and neighbours share their second.
let second = Number.NaN;
let prefix = "";

/** RFC 3339, in UTC. */
export function timestamp(wallMs: number): string {
  const ms = Math.floor(wallMs);
  const fraction = ((ms % 1000) + 1000) % 1000;
  if (ms - fraction !== second) {
    second = ms - fraction;
    prefix = new Date(second).toISOString().slice(0, -4);
  }
  return `${prefix}${String(fraction).padStart(3, "0")}Z`;
}

/** A moment on the service's clock, as the wall clock would show it. */
export function timestampOf(atMs: number, time: Time): string {
  return timestamp(time.wallMs + atMs - time.nowMs);
}
