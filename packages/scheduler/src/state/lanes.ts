import { Deadlines } from "../collections/deadlines.ts";
import { SortedList } from "../collections/sorted-list.ts";
import { byHead } from "../order/fair-line.ts";
import { isAhead } from "../order/rank.ts";
import { Lane, type LiveTurn, type Waitlist } from "./model.ts";

/**
 * The turns that wait on limits alone, in lanes. Each lane is either a candidate for the next pump, or
 * parked on a limit that it is short of. Waking a limit makes a candidate of its first lane only, and of
 * the next once that one gets past the limit. So a pump's work follows what changed, not what waits.
 */
export class Lanes {
  readonly all = new Map<string, Lane>();
  readonly retries = new Deadlines<Waitlist>();
  readonly candidates = new SortedList<Lane>(byHead);
  /** The lanes that may have room, and are yet to join the lines of their limits. */
  readonly joining = new Set<Lane>();

  add(turn: LiveTurn, key: string): Lane {
    let lane = this.all.get(key);
    if (lane === undefined) {
      lane = new Lane(key, turn);
      this.all.set(key, lane);
      this.nominate(lane);
    } else if (isAhead(turn, lane.head)) {
      this.changeHead(lane, turn);
    }
    lane.turns.add(turn);
    turn.lane = lane;
    return lane;
  }

  remove(turn: LiveTurn, lane: Lane): void {
    turn.lane = null;
    lane.turns.delete(turn);
    if (lane.head === turn) this.changeHead(lane, lane.turns.first);
  }

  /** Call whenever the limit may have gained room. */
  wake(waitlist: Waitlist): void {
    const lane = waitlist.first;
    if (lane === undefined) return;
    this.unpark(lane, waitlist);
    this.nominate(lane);
  }

  /** Takes a lane out of the candidates, or off its waitlist. The caller must `park` it. */
  take(lane: Lane): void {
    if (lane.waitlist !== null && lane.parked) this.unpark(lane, lane.waitlist);
    else this.candidates.delete(lane);
  }

  park(lane: Lane, waitlist: Waitlist, retryAtMs: number): void {
    if (lane.waitlist !== null && lane.waitlist !== waitlist) this.wake(lane.waitlist);
    lane.waitlist = waitlist;
    lane.parked = true;
    waitlist.add(lane);
    this.retries.set(waitlist, Math.min(retryAtMs, this.retries.of(waitlist)));
  }

  private nominate(lane: Lane): void {
    this.candidates.add(lane);
    this.joining.add(lane);
  }

  private changeHead(lane: Lane, head: LiveTurn | undefined): void {
    const { waitlist } = lane;
    this.take(lane);
    lane.waitlist = null;
    if (waitlist !== null) this.wake(waitlist);
    lane.leaveLines();
    lane.setOwedBy([]);
    lane.passes = 0;
    if (head === undefined) {
      this.all.delete(lane.key);
      this.joining.delete(lane);
      lane.setRefusedBy([]);
    } else {
      lane.head = head;
      this.nominate(lane);
    }
  }

  private unpark(lane: Lane, waitlist: Waitlist): void {
    waitlist.delete(lane);
    lane.parked = false;
    if (waitlist.size === 0) this.retries.set(waitlist, undefined);
  }
}
