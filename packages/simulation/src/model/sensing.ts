import { GIB, type Reading } from "../scenario.ts";

export const TOTAL_BYTES = 16 * GIB;

type Signal = keyof Reading["signals"];
type Threshold = [signal: Signal, enter: number, stay: number];

// The documented defaults.
const SEVERE: Threshold[] = [
  ["memoryFull", 10, 4],
  ["cgroupMemoryFull", 20, 8],
  ["ioFull", 30, 12],
];
const ELEVATED: Threshold[] = [
  ["memorySome", 10, 4],
  ["memoryFull", 2, 0.5],
  ["cgroupMemoryFull", 5, 2],
  ["ioFull", 10, 4],
];
const BUSY: Threshold[] = [["cpu", 85, 75]];

export interface Sensed {
  /** The last sample that could be read. */
  reading: Reading;
  /** Unreadable samples since. */
  misses: number;
  /** The thresholds that the host is past. */
  past: Threshold[];
  severeSinceMs: number;
}

export const isUnknown = ({ misses }: Sensed): boolean => misses >= 6;
export const isSevere = ({ past }: Sensed): boolean => past.some((each) => SEVERE.includes(each));
export const isOnlyIoSevere = ({ past }: Sensed): boolean =>
  past.every((each) => !SEVERE.includes(each) || each[0] === "ioFull");
export const isStrained = ({ past }: Sensed): boolean => past.length > 0;

/** Without a reading, the last one stands for a while. `explained` is the CPU's load that known work accounts for. */
export function sense(
  before: Sensed | undefined,
  read: Reading | undefined,
  explained: number,
  nowMs: number,
): Sensed | undefined {
  const reading = read ?? before?.reading;
  if (reading === undefined) return undefined;
  const past = [...SEVERE, ...ELEVATED, ...BUSY].filter((threshold) => {
    const [signal, enter, stay] = threshold;
    return (
      reading.signals[signal] - (signal === "cpu" ? explained : 0) >= (before?.past.includes(threshold) ? stay : enter)
    );
  });
  const severeSinceMs = before && isSevere(before) ? before.severeSinceMs : nowMs;
  const after = { reading, misses: read ? 0 : (before?.misses ?? 0) + 1, past, severeSinceMs };
  return isUnknown(after) ? { ...after, past: [] } : after;
}

export interface Work {
  /** When its processes were last at work, and when they were last sampled. */
  atMs: number;
  sampledAtMs: number;
  /** The most that they have used. */
  bytes: number;
  /** How far their CPU time has fallen behind a tenth of a core, up to a second and a half. */
  behindMs: number;
}

/** Growth is work. So is a tenth of a core, but after a rest only once it has made up for that: a flicker is none. */
export function workAfter(before: Work, bytes: number, cores: number, nowMs: number): Work {
  const behindMs = Math.min(1500, Math.max(0, before.behindMs + (0.1 - cores) * (nowMs - before.sampledAtMs)));
  const isAtWork = bytes > before.bytes || (cores >= 0.1 && behindMs === 0);
  return { atMs: isAtWork ? nowMs : before.atMs, sampledAtMs: nowMs, bytes: Math.max(bytes, before.bytes), behindMs };
}
