import { parseDelay } from "./durations.ts";
import type { HeaderValues } from "./header-values.ts";

/** A span of time over which a subscription's use is capped. */
export interface UsageWindow {
  /** Its length, such as `5h` or `7d`, then its model if it has one, as in `7d_opus`. `plan` if the length is unknown. */
  name: string;
  usedPercent: number | undefined;
  resetsAtMs: number | undefined;
  /** Only a 429 says so: paid extra usage goes on past a full window. */
  isSpent: boolean;
  /** A part of the names of the models that it caps, such as `opus`. Without one, it caps them all. */
  model: string | undefined;
}

export const LONGEST_WINDOW_MS = 62 * 864e5;

export const textOf = (headers: HeaderValues, name: string): string => String(headers[name] ?? "");

export function percentOf(text: string, scale: number): number | undefined {
  return /^\d{1,6}(\.\d+)?$/.test(text) ? Math.min(100, Math.round(Number(text) * scale * 10) / 10) : undefined;
}

export function resetOf(nowMs: number, ...texts: (string | undefined)[]): number | undefined {
  const delayMs = texts.map((text) => parseDelay(text ?? "", nowMs)).find((value) => value !== undefined);
  return delayMs === undefined || delayMs > LONGEST_WINDOW_MS ? undefined : nowMs + delayMs;
}
