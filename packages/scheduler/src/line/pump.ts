import { pauseOf } from "../limits/pause.ts";
import { Host, type Lane, type LiveTurn, Quota, Waitlist } from "../state/model.ts";
import { type Placement, placementKey, standingKey } from "../state/placement.ts";
import type { State } from "../state/state.ts";
import { resume, start } from "../turns/lifecycle.ts";
import { noteRefusal } from "../turns/membership.ts";
import { noteMiss, noteTooLarge, release } from "../turns/reservations.ts";
import { countPasses, makeOverdue } from "./aging.ts";
import { choose } from "./choice.ts";
import { hostVerdict, quotaRefusal, type Refusal } from "./verdict.ts";

/** How many lanes that are too large for their host one pump looks past, for a smaller turn that fits. */
const LOOKAHEAD_LANES = 64;

/** A provider or a model shares a waitlist with the host only while one in so many waiting turns needs it. */
const MAX_SHARED_QUOTAS = 32;

/** Told of each start and resumption just before it happens. */
export type StartListener = (turn: LiveTurn, host: Host | undefined) => void;

/** The one step that starts waiting turns: the first that has room, again and again until none has. */
export function pump(state: State, onStart?: StartListener): void {
  do new Pass(state, onStart).run();
  while (state.hostsChanged || state.line.candidates.size > 0);
}

/** One look at the candidates, in order of rank. */
class Pass {
  private readonly setAside = new Map<Lane, [Waitlist, retryAtMs: number]>();
  private readonly overdue: LiveTurn[] = [];
  private readonly state: State;
  private readonly onStart: StartListener | undefined;

  constructor(state: State, onStart: StartListener | undefined) {
    this.state = state;
    this.onStart = onStart;
  }

  run(): void {
    const { state, overdue } = this;
    const { line, hostWaitlists } = state;
    state.hostsChanged = false;
    this.wakeHosts();
    // A reservation that changes hands may make room for a lane that was set aside, so the pump then begins anew.
    while (line.candidates.size > 0 && !state.hostsChanged && overdue.length === 0) {
      const lane = line.candidates.first as Lane;
      const verdict = judge(state, lane);
      if (!Array.isArray(verdict)) this.refuse(lane, verdict, false);
      else if (lane.head.resuming) this.begin(lane, undefined);
      else this.offer(lane, leastBusy(verdict));
    }
    for (const [lane, [waitlist, retryAtMs]] of this.setAside) line.park(lane, waitlist, retryAtMs);
    for (const turn of overdue) makeOverdue(state, turn);
    if (line.candidates.size > 0) return;
    for (const [key, waitlist] of hostWaitlists) if (waitlist.size === 0) hostWaitlists.delete(key);
  }

  private offer(lane: Lane, placement: Placement): void {
    const tryRival = (rival: Lane): Placement | Refusal => {
      const verdict = judge(this.state, rival);
      if (Array.isArray(verdict)) return leastBusy(verdict);
      this.refuse(rival, verdict, true);
      return verdict;
    };
    const chosen = choose(this.state, { lane, placement }, tryRival, this.overdue);
    if (chosen !== undefined) this.begin(chosen.lane, chosen.placement);
  }

  /** Without a placement, the lane's head resumes. */
  private begin(lane: Lane, placement: Placement | undefined): void {
    const { state, setAside } = this;
    const turn = lane.head;
    setAside.delete(lane);
    this.onStart?.(turn, placement?.host);
    if (placement === undefined) {
      resume(state, turn);
    } else {
      this.overdue.push(...countPasses(turn, placement.host));
      start(state, turn, placement);
    }
    // The quota that it took may be a waiting tool's, and that tool then keeps no room from the lanes set aside.
    // A tool may also leave them more room than they had while its own was kept.
    const mayHoldTool = state.numbered.tool.size > 0 && turn.quotas.some((quota) => quota.waiting > 0);
    if (setAside.size > 0 && (mayHoldTool || turn.kind === "tool")) state.hostsChanged = true;
    this.wakeHosts();
  }

  private refuse(lane: Lane, refusal: Refusal, isRival: boolean): void {
    const { state, setAside } = this;
    const { line, time } = state;
    const { shortage, scopes, tooLargeFor = [] } = refusal;
    line.take(lane);
    setAside.delete(lane);
    if (shortage.waitlistKey !== undefined) release(state, lane.head);
    lane.lastRefusal = { reason: shortage.reason, name: scopes[0]?.label ?? shortage.name ?? "" };
    line.waitAt(lane, scopes);
    noteRefusal(state, lane, scopes, isRival);
    // A prompt reserves no room, but the next sample may show some.
    for (const scope of scopes) if (shortage.passable && scope instanceof Host) scope.shortAtPass = state.passes;
    for (const host of tooLargeFor) noteTooLarge(state, lane.head, host);
    const waitlist = waitlistFor(state, lane.head, refusal);
    waitlist.waits.follow(shortage.reason, time.nowMs);
    lane.waits.follow(pauseOf(state, lane.head)?.reason ?? waitlist.waits, time.nowMs);
    if (shortage.passable && setAside.size < LOOKAHEAD_LANES) {
      setAside.set(lane, [waitlist, shortage.retryAtMs]);
      if (lane.waitlist !== null) line.wake(lane.waitlist);
      lane.waitlist = null;
    } else {
      line.park(lane, waitlist, shortage.retryAtMs);
    }
  }

  private wakeHosts(): void {
    for (const waitlist of this.state.hostWaitlists.values()) this.state.line.wake(waitlist);
  }
}

/** A lane waits where it did for as long as it is refused there, or whole waitlists would swing to and fro. */
function judge(state: State, lane: Lane): Placement[] | Refusal {
  const turn = lane.head;
  const [waitedAt] = lane.waitsAt;
  if (waitedAt instanceof Host) {
    const verdict = hostVerdict(state, turn);
    if (Array.isArray(verdict)) return unlessMissed(state, lane, leastBusy(verdict).host) ?? verdict;
    const refusal = verdict.tooLargeFor?.length ? quotaRefusal(state, turn) : undefined;
    // A slot that comes free while both memory and a quota are short is a miss too.
    return refusal && isMiss(state, turn, refusal)
      ? { ...refusal, tooLargeFor: verdict.tooLargeFor }
      : (refusal ?? verdict);
  }
  const refusal = waitedAt && (quotaRefusal(state, turn, [waitedAt]) ?? unlessMissed(state, lane, waitedAt));
  const verdict = refusal ?? quotaRefusal(state, turn) ?? hostVerdict(state, turn);
  // A tool keeps no room on the host while it lacks a quota, so the quota is kept instead. It is kept as well for a turn
  // whose room on the host has proved too little.
  const short = Array.isArray(verdict) ? undefined : verdict.scopes[0];
  if (waitedAt && short instanceof Host && (turn.kind === "tool" || short.reservedFor === turn))
    noteMiss(state, lane, waitedAt, short);
  return verdict;
}

/** The head has room where it waited. Gives the quota that it now lacks, if any. */
function unlessMissed(state: State, lane: Lane, freed: Quota | Host): Refusal | undefined {
  const refusal = quotaRefusal(state, lane.head);
  if (refusal && isMiss(state, lane.head, refusal)) noteMiss(state, lane, freed, refusal.scopes[0] as Quota);
  return refusal;
}

/** Nothing is kept for a turn that waits out a pause or a cooldown. */
function isMiss(state: State, turn: LiveTurn, { scopes }: Refusal): boolean {
  const isLasting = (quota: Quota): boolean => quotaRefusal(state, turn, [quota])?.shortage.isLasting === true;
  return scopes[0] instanceof Quota && !turn.quotas.some(isLasting);
}

/**
 * Thousands of pools or tenants can share one provider and one host. Their lanes wait for either on one list, or all would
 * move across whenever the other became the one that is short. Every pump wakes such lists, so there must be few.
 */
function waitlistFor(state: State, turn: LiveTurn, { scopes: [scope], shortage }: Refusal): Waitlist {
  if (shortage.waitlistKey !== undefined) return waitlistAt(state, shortage.waitlistKey);
  if (scope === undefined) return state.pauseWaitlist;
  const isWide = (quota: Quota): boolean =>
    !quota.isNarrow && quota.waiting * MAX_SHARED_QUOTAS >= state.counts.waiting;
  const shared = turn.quotas.at(-1)?.isNarrow ? turn.quotas.filter(isWide) : [];
  if (scope instanceof Quota && (turn.kind === "request" || turn.resuming || !shared.includes(scope)))
    return scope.waitlist;
  // On a lone host, every worker's turns meet the same limits.
  const placement = state.presence.isFleet ? placementKey(turn) : standingKey(turn);
  return waitlistAt(state, placement + shared.map((quota) => `\t${quota.key}`).join(""));
}

function waitlistAt(state: State, key: string): Waitlist {
  const waitlist = state.hostWaitlists.get(key) ?? new Waitlist();
  state.hostWaitlists.set(key, waitlist);
  return waitlist;
}

/** The host with the fewest turns; of a worker's instances there, the one that has gone longest without a turn. */
function leastBusy(placements: Placement[]): Placement {
  return placements.reduce((best, each) => (each.host.holders.size < best.host.holders.size ? each : best));
}
