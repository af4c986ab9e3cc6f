import { isPaused } from "../limits/pause.ts";
import { MAX_PASSED } from "../order/fair-queue.ts";
import { byFlow } from "../order/shares.ts";
import type { Lane, LaneShares, LiveTurn } from "../state/model.ts";
import type { Placement } from "../state/placement.ts";
import type { State } from "../state/state.ts";
import { joinAll, sharesOf } from "../turns/membership.ts";
import { MAX_PASSES } from "./aging.ts";
import { type Refusal, shortageOf } from "./verdict.ts";

// Who gets a start.
//
// The pump finds the first lane in rank that has room. Before that starts, each of its limits that holds anybody back
// is asked whose go it is, and a rival that has room starts instead. Every limit keeps its own shares and counts only
// the starts on which it was asked, so what passes elsewhere changes nothing.
//
// Nobody starves. A rival that lacks only more of this limit's room becomes overdue at once, and so has the room kept.
// One that loses its go to another limit becomes overdue after MAX_PASSES such losses. So does the first of each priority
// that is passed: its share may all go to starts that it cannot have, such as children's on a parent's slot.

export interface Start {
  lane: Lane;
  placement: Placement;
}

/** Judges a lane out of rank. If it is refused, it has been parked. */
type TryRival = (lane: Lane) => Placement | Refusal;

const isContended = ({ refused }: LaneShares): boolean => refused > 0;
const sharesOfStart = ({ lane, placement }: Start): LaneShares[] => sharesOf(lane.head, [placement.host]);

/** One decision. What it finds overdue, it adds to `overdue`. */
class Choice {
  private readonly tried = new Set<Lane>();
  private readonly state: State;
  private readonly tryRival: TryRival;
  private readonly overdue: LiveTurn[];

  constructor(state: State, tryRival: TryRival, overdue: LiveTurn[]) {
    this.state = state;
    this.tryRival = tryRival;
    this.overdue = overdue;
  }

  make(first: Start): Start | undefined {
    joinAll(this.state, first.lane);
    const all = sharesOfStart(first);
    // Before any limit has refused anybody, as after a restart, any of them may be about to.
    const asked = new Set(all.some(isContended) ? all.filter(isContended) : all);
    const isInteractiveFirst = [...asked].some(({ owesInteractive }) => owesInteractive);
    let winner = first;
    for (const shares of first.lane.head.overdue ? [] : asked) {
      if (!sharesOfStart(winner).includes(shares)) continue;
      const rival = this.ask(shares, winner, isInteractiveFirst);
      if (rival === undefined) return undefined;
      if (rival === winner) continue;
      if (winner !== first) this.countLoss(winner.lane);
      winner = rival;
      joinAll(this.state, winner.lane);
      for (const other of sharesOfStart(winner).filter(isContended)) asked.add(other);
    }
    for (const shares of sharesOfStart(winner)) if (asked.has(shares)) shares.charge(winner.lane);
    return winner;
  }

  /** Gives the start that this limit wants, or none if a rival has become overdue or changed what is kept. */
  private ask(shares: LaneShares, winner: Start, isInteractiveFirst: boolean): Start | undefined {
    let lastLevel: number | undefined;
    for (let passed = 0; passed < MAX_PASSED; ) {
      const lane = shares.next(this.tried, isInteractiveFirst);
      if (lane === undefined || byFlow(lane, winner.lane) === 0) break;
      const { reservation } = lane.head.progress;
      // Its own refusal counts, and so does room that is kept for it, which a better priority may take.
      const isScarce = isContended(shares) || !!reservation?.scopes.length;
      const verdict = this.tryRival(lane);
      if (!("shortage" in verdict)) return this.firstOfFlow(shares, { lane, placement: verdict });
      if (!lane.refusedAt.includes(shares)) {
        lane.stepOut(shares);
        if (isScarce && !verdict.shortage.isLasting && !isPaused(this.state, lane.head)) this.countLoss(lane);
      } else if (passed++ === 0 && !lane.head.overdue) {
        this.overdue.push(lane.head);
        return undefined;
      } else {
        this.tried.add(lane);
        if (lane.level !== lastLevel) this.countLoss(lane);
        lastLevel = lane.level;
      }
      // The rival has reserved room or given some up, so what was judged before may no longer hold.
      if (lane.head.progress.reservation !== reservation) return undefined;
    }
    return winner;
  }

  /** The go is the flow's, and an earlier lane of it may have room: one that stepped out, or waits at the host chosen. */
  private firstOfFlow(asked: LaneShares, start: Start): Start {
    const all = sharesOfStart(start);
    const shares = all.includes(asked) ? asked : (all[0] as LaneShares);
    const lane = shares.findAhead(start.lane, ({ head }) => shortageOf(this.state, head) === undefined);
    if (lane === undefined) return start;
    const verdict = this.tryRival(lane);
    return "shortage" in verdict ? start : this.firstOfFlow(shares, { lane, placement: verdict });
  }

  private countLoss(lane: Lane): void {
    if (++lane.passes >= MAX_PASSES && !lane.head.overdue) this.overdue.push(lane.head);
  }
}

/** `first` is the first in rank that has room. Gives the start to make, or none if the pump must look again. */
export function choose(state: State, first: Start, tryRival: TryRival, overdue: LiveTurn[]): Start | undefined {
  return state.isShared ? new Choice(state, tryRival, overdue).make(first) : first;
}
