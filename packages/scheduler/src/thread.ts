import { SortedList } from "./collections/sorted-list.ts";
import type { LiveTurn } from "./live-turn.ts";

function byArrival(a: LiveTurn, b: LiveTurn): number {
  if (a.progress.returned !== b.progress.returned) return a.progress.returned ? -1 : 1;
  return a.seq - b.seq;
}

/** A conversation: one started turn at most, and the rest in order of arrival. */
export class Thread {
  readonly id: string;
  occupant: LiveTurn | null = null;
  /** Waiting turns that are not held. */
  readonly queue = new SortedList<LiveTurn>(byArrival);
  held: Set<LiveTurn> | null = null;

  constructor(id: string) {
    this.id = id;
  }

  get isEmpty(): boolean {
    return this.occupant === null && this.queue.size === 0 && !this.held?.size;
  }

  /** The turn in progress, or else the first one ahead of this waiting one. */
  blockerOf(turn: LiveTurn): LiveTurn | undefined {
    if (this.occupant !== null) return this.occupant;
    const first = this.queue.first;
    return first !== undefined && byArrival(first, turn) < 0 ? first : undefined;
  }

  add(turn: LiveTurn): void {
    if (turn.isStarted) this.occupant = turn;
    else if (!turn.progress.held) this.queue.add(turn);
    else if (this.held === null) this.held = new Set([turn]);
    else this.held.add(turn);
  }

  remove(turn: LiveTurn): void {
    if (this.occupant === turn) this.occupant = null;
    else if (!this.queue.delete(turn)) this.held?.delete(turn);
  }
}
