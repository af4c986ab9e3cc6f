import { take } from "../collections/take.ts";
import { isPaced } from "../limits/pacing.ts";
import { byFlow } from "../order/fair-line.ts";
import { Host, type Lane, type Line, type LiveTurn, type Scope } from "../state/model.ts";
import { leastBusy, type Placement } from "../state/placement.ts";
import type { State } from "../state/state.ts";
import { joinLines, lineAt, scopesOf } from "./lines.ts";
import { isHeldUp, makeOverdue, passesAllowed } from "./overdue.ts";
import { isTooLarge, judge, judgeLast, type Refusal } from "./verdict.ts";

// Rules 2 to 4, for one start: the first in line that has room gets it, and those ahead of that one have been passed.
//
// Each limit that holds turns back has its say, the widest first. A turn that has lost at one is passed at the next.

/** How many lanes that stay in a line one look goes past. */
const LOOKAHEAD = 64;

export interface Start {
  lane: Lane;
  placement: Placement;
}

/** Why a lane may be owed a start: it is ahead in the line, or it is behind but arrived earlier. */
type Claim = "ahead" | "earlier";

type Park = (lane: Lane, refusal: Refusal) => void;

const scopesOfStart = ({ lane, placement }: Start): readonly Scope[] => scopesOf(lane.head, [placement.host]);

const takesPacedStart = (scope: Scope, { kind, isPrompt }: LiveTurn): boolean =>
  scope instanceof Host && kind === "turn" && !isPrompt && isPaced(scope);

class Choice {
  private start: Start;
  private readonly asked: Line[] = [];
  /** The lanes that this start would pass, with how often each may be. */
  private readonly passed = new Map<Lane, number>();
  private readonly leaving: [Lane, Line][] = [];
  /** Of the lanes that lack nothing but a line's own limit, only each priority's first is passed, for each claim. */
  private readonly lastPassed = { ahead: new Map<Line, Lane>(), earlier: new Map<Line, Lane>() };
  private readonly state: State;
  private readonly park: Park;

  constructor(state: State, found: Start, park: Park) {
    this.state = state;
    this.start = found;
    this.park = park;
  }

  make(): Start | undefined {
    const { state, passed } = this;
    if (!this.start.lane.head.overdue)
      for (let scope = this.nextToAsk(); scope; scope = this.nextToAsk()) this.ask(scope);
    const { start } = this;
    for (const scope of scopesOfStart(start)) this.findPassed(scope);
    passed.delete(start.lane);
    const overdue = [...passed].flatMap(([lane, allowed]) => (lane.passes >= allowed ? lane.head : []));
    for (const turn of overdue) makeOverdue(state, turn);
    if (overdue.length > 0) return undefined;
    for (const lane of passed.keys()) lane.passes++;
    joinLines(state, start.lane);
    const { head } = start.lane;
    // A child on its parent's slot is no new start there, or it could use up a share that no other turn can have.
    // A paced start is one that another could have had, whoever's slot it takes.
    const isLent = (scope: Scope): boolean =>
      scope instanceof Host &&
      head.isBlockingChild &&
      scope.lenders.has(head.parent as LiveTurn) &&
      !takesPacedStart(scope, head);
    for (const scope of scopesOfStart(start)) if (!isLent(scope)) lineAt(scope, head).count(start.lane);
    return start;
  }

  /** Before any limit has refused anybody, as after a restart, the widest decides. */
  private nextToAsk(): Scope | undefined {
    const { start, asked } = this;
    const scopes = scopesOfStart(start);
    const isOpen = (line: Line): boolean => line.refusing > 0 && !asked.includes(line);
    return (
      scopes.find((scope) => isOpen(lineAt(scope, start.lane.head))) ?? (asked.length === 0 ? scopes[0] : undefined)
    );
  }

  private ask(scope: Scope): void {
    const line = lineAt(scope, this.start.lane.head);
    const hasLost = (lane: Lane): boolean => this.asked.some((each) => each.has(lane));
    this.start = this.walk(scope, line, (rival) => {
      const oldest = this.oldestWithRoom(line, rival);
      if (!hasLost(oldest.lane)) return oldest;
      if (oldest.lane.owedBy.includes(line)) this.pass(oldest.lane, passesAllowed(oldest.lane, false, false));
      return undefined;
    });
    if (this.asked.push(line) === 1) this.state.numbered[this.start.lane.head.kind].lastLine = line;
  }

  /** Goes along a line up to the start's lane. `offer` is given each flow's first lane that has room, and may take it. */
  private walk(scope: Scope, line: Line, offer: (rival: Start) => Start | undefined): Start {
    const { start } = this;
    let [taken, left] = [undefined as Start | undefined, LOOKAHEAD];
    joinLines(this.state, start.lane);
    for (const lanes of line.flows()) {
      for (const lane of lanes) {
        const leaving = this.leaving.length;
        const rival = lane === start.lane ? start : this.look(scope, line, lane, "ahead");
        if (rival !== undefined) taken = rival === start ? start : offer(rival);
        if (leaving === this.leaving.length) left--;
        if (left <= 0 || (rival !== undefined && byFlow(lane, start.lane) === 0)) taken ??= start;
        if (rival !== undefined || taken !== undefined) break;
      }
      if (taken !== undefined) break;
    }
    this.stepOut();
    return taken ?? start;
  }

  /** A lane that has stepped out keeps its place within its flow. */
  private oldestWithRoom(line: Line, rival: Start): Start {
    for (const lane of take(line.absentBefore(rival.lane), LOOKAHEAD)) {
      const verdict = judge(this.state, lane);
      if (Array.isArray(verdict) && verdict.length > 0) return { lane, placement: leastBusy(verdict) };
    }
    return rival;
  }

  private findPassed(scope: Scope): void {
    const { lane } = this.start;
    const { head } = lane;
    const line = lineAt(scope, head);
    if (line.owing > 0 && !head.overdue && !this.asked.includes(line)) this.walk(scope, line, () => undefined);
    // Work that has begun, and a retry, go ahead of turns that were there before them.
    if (line.owing > 0) this.passFirst(scope, line, take(line.arrivedBefore(lane), LOOKAHEAD), "earlier");
    // Turns and tools have a line each, but share the host's memory. A started turn's tool passes no turn.
    if (!(scope instanceof Host) || !scope.settings.paceByHostLoad || (head.kind === "tool" && head.hasBegun)) return;
    const other = head.kind === "tool" ? scope.line : scope.tools.line;
    const isAhead = ({ head: each }: Lane): boolean =>
      each.arrival < head.arrival || (each.kind === "tool" && each.hasBegun);
    const lanes = take(other.flows(), LOOKAHEAD).flatMap((flow) => take(flow, LOOKAHEAD).filter(isAhead));
    this.passFirst(
      scope,
      other,
      take(lanes, LOOKAHEAD),
      !head.hasBegun || lanes[0]?.head.hasBegun ? "ahead" : "earlier",
    );
  }

  private passFirst(scope: Scope, line: Line, lanes: Lane[], claim: Claim): void {
    const first = lanes.find((lane) => this.look(scope, line, lane, claim) !== undefined);
    if (first?.owedBy.includes(line)) this.pass(first, passesAllowed(first, false, false));
    this.stepOut();
  }

  /** Gives the lane's start if it has room. If it has none, it may have been passed. */
  private look(scope: Scope, line: Line, lane: Lane, claim: Claim): Start | undefined {
    const { state } = this;
    // Had it room, it would have started already.
    if (lane.head.overdue) return undefined;
    const verdict = judgeLast(state, lane.head, scope);
    const lastPassed = this.lastPassed[claim];
    if (Array.isArray(verdict)) return verdict.length > 0 ? { lane, placement: leastBusy(verdict) } : undefined;
    if (!verdict.scopes.includes(scope)) {
      if (lane.owedBy.includes(line) && !isHeldUp(state, lane.head)) this.pass(lane, passesAllowed(lane, false, false));
      this.park(lane, verdict);
      this.leaving.push([lane, line]);
    } else if (lastPassed.get(line)?.level !== lane.level && this.losesTo(scope, verdict, claim)) {
      const isFirst = claim === "ahead" && scope.reservers.length === 0 && !lastPassed.has(line);
      lastPassed.set(line, lane);
      if (!verdict.shortage.isLasting) this.pass(lane, passesAllowed(lane, isTooLarge(verdict), isFirst));
    }
    return undefined;
  }

  /**
   * Whether this start passes a lane that the limit refuses. A lane that is ahead in line is always passed. One that only
   * arrived earlier is passed if the start takes what it waits for: part of the room it needs, or the host's paced start.
   */
  private losesTo(scope: Scope, refusal: Refusal, claim: Claim): boolean {
    return claim === "ahead" || isTooLarge(refusal) || takesPacedStart(scope, this.start.lane.head);
  }

  private pass(lane: Lane, allowed: number): void {
    if (!this.passed.has(lane)) this.passed.set(lane, allowed);
  }

  private stepOut(): void {
    for (const [lane, line] of this.leaving.splice(0)) {
      line.stepOut(lane);
      lane.setOwedBy(lane.owedBy.filter((each) => each !== line));
    }
  }
}

/** `found` is the first in rank that has room. Gives the start to make, or none if a turn has become overdue instead. */
export function choose(state: State, found: Start, park: Park): Start | undefined {
  return new Choice(state, found, park).make();
}
