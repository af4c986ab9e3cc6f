import type { GuardAct, GuardStatus, GuardTarget, ProcessIdentity } from "@turngate/contracts";

const MIB = 2 ** 20;
/** A process is growing if it has passed its former size by this much, this recently. */
const GROWTH_BYTES = 4 * MIB;
const GROWING_MS = 3000;
/** From growth to the pause that answers it, when the guard looks its fastest. */
const REACTION_MS = 100;
/** Growth fades from `recentBytes` with this time constant. */
const RECENT_MS = 15_000;
/** After running this long, a command's earlier pauses belong to a shortage that is over. */
const NEW_SHORTAGE_MS = 60_000;

/** A sixteenth of the memory, from 128 MiB to 1 GiB. */
export const pauseBelowBytesOf = (totalBytes: number): number =>
  Math.round(Math.min(1024 * MIB, Math.max(128 * MIB, totalBytes / 16), totalBytes / 4));

/** A command, an agent or a helper. */
export interface Grower {
  bytes: number;
  startedAtMs: number;
  isGrowing: boolean;
  /** What it may gain before a pause can take hold, and what it gained in about the last quarter of a minute. */
  stepBytes: number;
  recentBytes: number;
  /** What programs with no owner have gained since it started. */
  othersGainBytes: number;
  /** Set while it is paused: since when, and the most room that there has been since. */
  pause?: { sinceMs: number; roomBytes: number };
  /** How long it has been paused in this shortage. */
  pausedMs: number;
  /** Waiting could not help it, so it was let go on. */
  isOnLastTry: boolean;
}

/** A command, an agent or a helper, as one listing shows it. */
export interface Sighting extends Pick<GuardAct, "label" | "owner" | "turnId" | "threadId" | "bytes"> {
  key: string;
  isCommand: boolean;
  startedAtMs: number;
  /** Whether it will end by itself, as far as can be told. */
  isAtWork: boolean;
  targets: GuardTarget[];
  /** What is killed to end it. */
  tops: ProcessIdentity[];
  sessionId?: string;
  callId?: string;
}

/** What the guard knows of one command, agent or helper, from one listing to the next. */
export class Watched implements Grower {
  sighting: Sighting;
  isGrowing = false;
  /** Between the last two listings in which it ran. */
  gainBytes: number;
  stepBytes: number;
  recentBytes: number;
  othersGainBytes = 0;
  pause: Grower["pause"];
  pausedMs = 0;
  isOnLastTry = false;
  endedAtMs: number | undefined;
  /** It is not paused again before then, so that it can act on a request to stop. */
  sparedUntilMs = -Infinity;
  private seenAtMs: number;
  private ranSinceMs: number;
  private grownToBytes: number;
  private grownAtMs: number;
  private leastOthersBytes = Infinity;

  constructor(sighting: Sighting, nowMs: number) {
    const ageMs = nowMs - sighting.startedAtMs;
    this.sighting = sighting;
    this.seenAtMs = this.ranSinceMs = nowMs;
    this.grownToBytes = sighting.bytes;
    // All that a young process has is growth. Of an old one that is seen for the first time, nothing is known.
    this.grownAtMs = ageMs < GROWING_MS ? nowMs : -Infinity;
    this.recentBytes = ageMs < GROWING_MS ? sighting.bytes : 0;
    this.gainBytes = this.recentBytes;
    this.stepBytes = this.recentBytes * Math.min(1 / 4, REACTION_MS / Math.max(1, ageMs));
  }

  get bytes(): number {
    return this.sighting.bytes;
  }

  get startedAtMs(): number {
    return this.sighting.startedAtMs;
  }

  /** `spanMs` leaves out any sleep of the machine. */
  see(sighting: Sighting, nowMs: number, spanMs: number, host: { roomBytes: number; othersBytes: number }): void {
    const gainBytes = Math.max(0, sighting.bytes - this.bytes);
    if (this.pause !== undefined) {
      // What it took while the signal was on its way shows only now.
      const isFirstLook = this.pause.sinceMs === this.seenAtMs;
      this.pause.roomBytes = isFirstLook ? host.roomBytes : Math.max(this.pause.roomBytes, host.roomBytes);
      this.pausedMs += spanMs;
      this.ranSinceMs = this.grownAtMs = nowMs;
    } else if (sighting !== this.sighting) {
      // A first large gain hurries the next listing. If that shows as much again, listings come no faster on this host.
      this.stepBytes = Math.max(gainBytes * Math.min(1, REACTION_MS / spanMs), Math.min(gainBytes, this.gainBytes));
      this.gainBytes = gainBytes;
      this.recentBytes = this.recentBytes * Math.exp(-spanMs / RECENT_MS) + gainBytes;
      if (nowMs - this.ranSinceMs > NEW_SHORTAGE_MS) [this.pausedMs, this.isOnLastTry] = [0, false];
    }
    if (sighting.bytes >= this.grownToBytes + GROWTH_BYTES) this.grownAtMs = nowMs;
    if (sighting.bytes >= this.grownToBytes + GROWTH_BYTES || sighting.bytes < this.grownToBytes)
      this.grownToBytes = sighting.bytes;
    this.isGrowing = nowMs - this.grownAtMs < GROWING_MS;
    this.leastOthersBytes = Math.min(this.leastOthersBytes, host.othersBytes);
    this.othersGainBytes = host.othersBytes - this.leastOthersBytes;
    this.sighting = sighting;
    this.seenAtMs = nowMs;
  }
}

/** One host's guard. None of it is stored: when a server dies, every command that it paused goes on. */
export class Guard {
  watched = new Map<string, Watched>();
  isShort = false;
  culprit: GuardStatus["culprit"] = null;
  acts: GuardAct[] = [];
  roomBytes = Infinity;
  /** The least room since there was last enough, and when it was reached. */
  lowest = { bytes: Infinity, atMs: -Infinity };
  /** When the room last fell, when the host was last stalled on memory, and when something was last ended. */
  fellAtMs = -Infinity;
  stalledAtMs = -Infinity;
  endedAtMs: number | undefined;
  /** The last reading of the stall's total, and when the guard last decided. Both times leave out sleep. */
  stall: { totalMs: number; atAwakeMs: number } | undefined;
  decidedAtAwakeMs = 0;
  /** When something was last paused, on the clock of leases. */
  pausingAtMs = -Infinity;

  get paused(): Watched[] {
    return this.isShort ? [...this.watched.values()].filter(({ pause }) => pause !== undefined) : [];
  }
}
