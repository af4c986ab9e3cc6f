import { Deadlines } from "../collections/deadlines.ts";
import { SortedList } from "../collections/sorted-list.ts";
import { isAhead } from "../order/rank.ts";
import { byHead, Host, Lane, type LiveTurn, type Scope, type Waiters, type Waitlist } from "./model.ts";

function waitersAt(scope: Scope, { head, lastRefusal }: Lane): Waiters[] {
  if (!(scope instanceof Host)) return [scope.waiters];
  if (head.kind === "tool") return [scope.waiters, scope.tools.waiters];
  return lastRefusal?.reason === "capacity" ? [scope.waiters] : [scope.waiters, scope.shortOfRoom];
}

/**
 * The turns that wait on limits alone, in lanes. Each lane is either a candidate for the next pump, or
 * parked on a limit that it is short of. Waking a limit makes a candidate of its first lane only, and of
 * the next once that one gets past the limit. So a pump's work follows what changed, not what waits.
 */
export class Line {
  readonly lanes = new Map<string, Lane>();
  readonly retries = new Deadlines<Waitlist>();
  readonly candidates = new SortedList<Lane>(byHead);

  add(turn: LiveTurn, key: string): Lane {
    let lane = this.lanes.get(key);
    if (lane === undefined) {
      lane = new Lane(key, turn);
      this.lanes.set(key, lane);
      this.candidates.add(lane);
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
    this.candidates.add(lane);
  }

  /** Takes a lane out of the candidates, or off its waitlist. The caller must `park` it. */
  take(lane: Lane): void {
    if (lane.waitlist !== null && lane.parked) this.unpark(lane, lane.waitlist);
    else this.candidates.delete(lane);
  }

  /** A head that moves between its limits can be passed at any of them, so it stays a waiter at each. */
  waitAt(lane: Lane, scopes: readonly Scope[]): void {
    lane.waitsAt = scopes;
    if (lane.head.overdue || lane.head.resuming) return;
    const lists = scopes.flatMap((scope) => waitersAt(scope, lane));
    for (const waiters of lists.filter((each) => !lane.listedIn.includes(each))) {
      lane.listedIn.push(waiters);
      waiters.add(lane);
    }
  }

  park(lane: Lane, waitlist: Waitlist, retryAtMs: number): void {
    if (lane.waitlist !== null && lane.waitlist !== waitlist) this.wake(lane.waitlist);
    lane.waitlist = waitlist;
    lane.parked = true;
    waitlist.add(lane);
    this.retries.set(waitlist, Math.min(retryAtMs, this.retries.of(waitlist)));
  }

  private changeHead(lane: Lane, head: LiveTurn | undefined): void {
    const { waitlist } = lane;
    this.take(lane);
    lane.waitlist = null;
    if (waitlist !== null) this.wake(waitlist);
    for (const waiters of lane.listedIn.splice(0)) waiters.delete(lane);
    lane.waitsAt = [];
    lane.misses = 0;
    lane.passes = 0;
    for (const shares of lane.shares) shares.delete(lane);
    for (const shares of lane.absentFrom) shares.deleteAbsent(lane);
    if (head === undefined) {
      this.lanes.delete(lane.key);
      lane.setRefusedAt([]);
    } else {
      lane.head = head;
      for (const shares of lane.shares) shares.add(lane, lane.weight);
      for (const shares of lane.absentFrom) shares.addAbsent(lane);
      this.candidates.add(lane);
    }
  }

  private unpark(lane: Lane, waitlist: Waitlist): void {
    waitlist.delete(lane);
    lane.parked = false;
    if (waitlist.size === 0) this.retries.set(waitlist, undefined);
  }
}
