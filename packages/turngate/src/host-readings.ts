import type { Pressure } from "@turngate/contracts";

/** What a stand-in host reads. Each field is kept until it is set again, and is seen by the next sample. */
export interface HostReadings {
  totalBytes?: number;
  /** Never more than the total. */
  availableBytes?: number;
  cores?: number;
  cpuPercent?: number;
  pressure?: Pressure;
  /**
   * By pid, what each process uses. One with a `parent` is a command of that process, and is counted apart. One that
   * nobody has named is another program. A pid is alive until it has been here and left, or is killed.
   */
  processes?: Record<number, { bytes?: number; cores?: number; parent?: number }>;
}

/** What the gate has done to the stand-in processes, as of now. A killed pid stays listed. */
export interface Signalled {
  paused: number[];
  killed: number[];
}
