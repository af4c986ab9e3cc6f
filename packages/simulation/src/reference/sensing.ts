import { GIB, type Reading } from "../scenario.ts";

export const TOTAL_BYTES = 16 * GIB;

export interface Sensed {
  reading: Reading;
  atMs: number;
  isSevere: boolean;
  isElevated: boolean;
  isBusy: boolean;
}

/** The levels after a reading, by the documented default thresholds. */
export function sense(before: Sensed | undefined, reading: Reading, atMs: number): Sensed {
  return {
    reading,
    atMs,
    isSevere: reading.memoryFull >= (before?.isSevere ? 4 : 10),
    isElevated: reading.memoryFull >= (before?.isElevated ? 0.5 : 2),
    isBusy: reading.cpu >= (before?.isBusy ? 75 : 85),
  };
}
