import { BOUNDS } from "@turngate/contracts";
import type { Time } from "../state/state.ts";

const MAX_SECONDS = 64;
const textOfSecond = new Map<number, string>();

/** As `toISOString`. That is slow and a view needs up to three, so the text of recent seconds is kept. */
export function timestamp(wallMs: number): string {
  const wholeMs = Math.trunc(wallMs);
  const second = Math.floor(wholeMs / 1000);
  let text = textOfSecond.get(second);
  if (text === undefined) {
    if (textOfSecond.size >= MAX_SECONDS) textOfSecond.clear();
    text = new Date(wholeMs).toISOString().slice(0, -"000Z".length);
    textOfSecond.set(second, text);
  }
  return `${text}${String(wholeMs - second * 1000).padStart(3, "0")}Z`;
}

export const wallMsOf = (atMs: number, time: Time): number => Math.round(time.wallMs + atMs - time.nowMs);

/** A moment on the service's clock, as the wall clock would show it. */
export function timestampOf(atMs: number, time: Time): string {
  return timestamp(time.wallMs + atMs - time.nowMs);
}

/** When a wait will be over. `null` if it is unknown or endless. */
export function timestampAfter(waitMs: number | undefined, time: Time): string | null {
  if (waitMs === undefined || !(waitMs <= BOUNDS.durationMs)) return null;
  return timestampOf(time.nowMs + Math.max(0, waitMs), time);
}
