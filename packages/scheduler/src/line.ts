import { ChurnMap, type WaitReason } from "@turngate/contracts";
import { Deadlines } from "./collections/deadlines.ts";
import { SortedList } from "./collections/sorted-list.ts";
import { byPriority, type LiveTurn } from "./live-turn.ts";

/** Turns that need the very same limits. While the oldest cannot start, none can, so only it is tried. */
export class Lane {
  readonly key: string;
  readonly turns = new SortedList<LiveTurn>(byPriority);
  head: LiveTurn;
  /** The waitlist that the lane is parked on, or was last taken from. */
  waitlist: Waitlist | null = null;
  parked = false;
  /** The limit that last refused the lane. */
  refusedFor: WaitReason | null = null;
  refusedBy = "";
  /** The reason that readers last saw for these turns; `null` if they saw different ones. */
  shownReason: WaitReason | null | undefined = undefined;

  constructor(key: string, head: LiveTurn) {
    this.key = key;
    this.head = head;
  }
}

const byHead = (a: Lane, b: Lane): number => byPriority(a.head, b.head);

/** The lanes that one limit holds back. What it refuses a lane, it refuses every younger one too. */
export class Waitlist extends SortedList<Lane> {
  constructor() {
    super(byHead);
  }
}

/**
 * The turns that wait on limits alone, in lanes. Each lane is either a candidate for the next pump, or
 * parked on a limit that it is short of. Waking a limit makes a candidate of its oldest lane only, and of
 * the next once that one gets past the limit. So a pump's work follows what changed, not what waits.
 */
export class Line {
  readonly lanes = new ChurnMap<string, Lane>();
  readonly retries = new Deadlines<Waitlist>();
  private readonly candidates = new SortedList<Lane>(byHead);

  add(turn: LiveTurn, key: string): void {
    let lane = this.lanes.get(key);
    if (lane === undefined) {
      lane = new Lane(key, turn);
      this.lanes.set(key, lane);
      this.candidates.add(lane);
    } else if (byPriority(turn, lane.head) < 0) {
      this.unplace(lane);
      lane.head = turn;
      this.candidates.add(lane);
    }
    lane.turns.add(turn);
    turn.lane = lane;
  }

  remove(turn: LiveTurn, lane: Lane): void {
    turn.lane = null;
    lane.turns.delete(turn);
    if (lane.head !== turn) return;
    this.unplace(lane);
    const next = lane.turns.first;
    if (next === undefined) {
      this.lanes.delete(lane.key);
    } else {
      lane.head = next;
      this.candidates.add(lane);
    }
  }

  /** Call whenever the limit may have gained room. */
  wake(waitlist: Waitlist): void {
    const lane = waitlist.first;
    if (lane === undefined) return;
    this.unpark(lane, waitlist);
    this.candidates.add(lane);
  }

  /** The caller must start the lane's head, or `park` the lane. */
  takeCandidate(): Lane | undefined {
    const lane = this.candidates.first;
    if (lane !== undefined) this.candidates.delete(lane);
    return lane;
  }

  park(lane: Lane, waitlist: Waitlist, retryAtMs: number): void {
    if (lane.waitlist !== null && lane.waitlist !== waitlist) this.wake(lane.waitlist);
    lane.waitlist = waitlist;
    lane.parked = true;
    waitlist.add(lane);
    this.retries.set(waitlist, Math.min(retryAtMs, this.retries.of(waitlist)));
  }

  private unplace(lane: Lane): void {
    const waitlist = lane.waitlist;
    if (waitlist !== null && lane.parked) this.unpark(lane, waitlist);
    else this.candidates.delete(lane);
    lane.waitlist = null;
    if (waitlist !== null) this.wake(waitlist);
  }

  private unpark(lane: Lane, waitlist: Waitlist): void {
    waitlist.delete(lane);
    lane.parked = false;
    if (waitlist.size === 0) this.retries.set(waitlist, undefined);
  }
}
