/** One figure of a started turn, over the samples of its attempt. */
export class Series {
  now = 0;
  peak = 0;
  mean = 0;
  count = 0;

  /** `taught` is what the peak and the mean take in, if that is not the figure itself. */
  add(now: number, taught: number = now): void {
    this.now = now;
    this.peak = Math.max(this.peak, taught);
    this.mean += (taught - this.mean) / ++this.count;
  }
}

export type ResourceName = "memory" | "cpu";

/** Less CPU than this on average, and less growth, is no sign of work. */
export const QUIET_CORES = 0.1;
const QUIET_GROWTH = 1.02;
/** CPU time beyond that average builds up to this much, and only then shows work. So a flicker now and then does not. */
const BUSY_MS = 1500;

/** When some processes were last at work. */
export class Activity {
  atMs: number;
  private sampledAtMs: number;
  private grownToBytes = 0;
  private busyMs = BUSY_MS;

  constructor(nowMs: number) {
    this.atMs = this.sampledAtMs = nowMs;
  }

  note(nowMs: number, bytes: number, cores: number): void {
    const hasGrown = bytes > this.grownToBytes * QUIET_GROWTH;
    if (hasGrown) this.grownToBytes = bytes;
    this.busyMs = Math.max(0, Math.min(BUSY_MS, this.busyMs + (cores - QUIET_CORES) * (nowMs - this.sampledAtMs)));
    this.sampledAtMs = nowMs;
    if (hasGrown || (cores >= QUIET_CORES && this.busyMs === BUSY_MS)) this.atMs = nowMs;
  }
}

/** What has been seen of one started turn. None of it is stored until the attempt ends. */
export class Observed {
  /** What its own processes use, or have grown by if they were resident. What is taught includes its blocking children. */
  readonly own: Record<ResourceName, Series> = { memory: new Series(), cpu: new Series() };
  /** The memory of all its processes, with that of its commands that are no tools. */
  readonly whole = new Series();
  /** What a resident agent had before the turn. */
  baseBytes: number | undefined;
  /** The memory that its commands use, and that its started tools are expected to take. */
  readonly commands = new Series();
  readonly activity: Activity;
  cpuMs = 0;
  sampledAtMs: number | undefined;

  constructor(startedAtMs: number) {
    this.activity = new Activity(startedAtMs);
  }
}
