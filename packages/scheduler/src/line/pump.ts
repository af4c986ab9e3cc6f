import { pauseOf } from "../limits/pause.ts";
import { type Host, type Lane, type LiveTurn, Quota, Waitlist } from "../state/model.ts";
import { leastBusy, placementKey, standingKey } from "../state/placement.ts";
import type { State } from "../state/state.ts";
import { resume, start } from "../turns/lifecycle.ts";
import { choose } from "./choice.ts";
import { joinLines, noteRefusal } from "./lines.ts";
import { reserve } from "./overdue.ts";
import { judge, type Refusal } from "./verdict.ts";

/** How many lanes that are too large one search looks past, for a smaller turn that fits. */
const LOOKAHEAD_LANES = 64;

/** Lanes share waitlists only when there are more than this. */
const FEW_LANES = 64;
/** A provider or a model shares a waitlist with the host only while one in so many waiting turns needs it. */
const MAX_SHARED_QUOTAS = 32;

/** Told of each start and resumption just before it happens. */
export type StartListener = (turn: LiveTurn, host: Host | undefined) => void;

/**
 * The one step that starts waiting turns: the first that has room, again and again until none has. So much bears on a
 * host's room that each search looks at the hosts' waitlists, and no change has to remember to wake them. Gives whether
 * any lane now waits for another reason.
 */
export function pump(state: State, onStart?: StartListener): boolean {
  const search = new Search(state, onStart);
  while (state.lanes.all.size > 0 && search.run());
  for (const [key, waitlist] of state.hostWaitlists) if (waitlist.size === 0) state.hostWaitlists.delete(key);
  return search.hasNewReason;
}

class Search {
  hasNewReason = false;
  private readonly setAside = new Map<Lane, [Waitlist, retryAtMs: number]>();
  private readonly state: State;
  private readonly onStart: StartListener | undefined;

  constructor(state: State, onStart: StartListener | undefined) {
    this.state = state;
    this.onStart = onStart;
  }

  /** Tries the candidates until something changes that bears on the others. Gives whether it did. */
  run(): boolean {
    const { lanes, hostWaitlists } = this.state;
    for (const waitlist of hostWaitlists.values()) lanes.wake(waitlist);
    let hasChanged = false;
    while (!hasChanged && lanes.candidates.size > 0) hasChanged = this.tryLane(lanes.candidates.first as Lane);
    this.parkSetAside();
    return hasChanged;
  }

  private tryLane(lane: Lane): boolean {
    const { state } = this;
    const { lanes } = state;
    const turn = lane.head;
    const verdict = judge(state, lane);
    if (!Array.isArray(verdict)) {
      const { reservation } = turn.progress;
      this.refuse(lane, verdict, true);
      if (turn.overdue) reserve(state, turn);
      return turn.progress.reservation !== reservation;
    }
    this.parkSetAside();
    if (turn.resuming) {
      this.onStart?.(turn, undefined);
      resume(state, turn);
      return true;
    }
    const found = { lane, placement: leastBusy(verdict) };
    // A turn with no rival is counted at no limit.
    if (lanes.all.size > 1) for (const each of lanes.joining) joinLines(state, each);
    if (lanes.all.size > 1) lanes.joining.clear();
    const chosen = lanes.all.size > 1 ? choose(state, found, (each, why) => this.refuse(each, why, false)) : found;
    if (chosen === undefined) return true;
    this.onStart?.(chosen.lane.head, chosen.placement.host);
    start(state, chosen.lane.head, chosen.placement);
    return true;
  }

  private refuse(lane: Lane, refusal: Refusal, maySetAside: boolean): void {
    const { state, setAside } = this;
    const { lanes, time } = state;
    const { shortage, scopes } = refusal;
    const wasWoken = !lane.parked;
    lanes.take(lane);
    if (lanes.joining.delete(lane)) joinLines(state, lane);
    noteRefusal(state, lane, scopes);
    this.hasNewReason ||= lane.lastRefusal?.reason !== shortage.reason;
    const name = scopes[0]?.label ?? shortage.name ?? "";
    lane.lastRefusal = { reason: shortage.reason, name, isTooLarge: shortage.passable !== undefined };
    const waitlist = waitlistFor(state, lane.head, refusal);
    waitlist.waits.follow(shortage.reason, time.nowMs);
    lane.waits.follow(pauseOf(state, lane.head)?.reason ?? waitlist.waits, time.nowMs);
    if (!maySetAside || !shortage.passable || setAside.size >= LOOKAHEAD_LANES) {
      lanes.park(lane, waitlist, shortage.retryAtMs);
      // The search has yet to look behind it for a smaller turn.
      if (!maySetAside && shortage.passable && wasWoken) lanes.wake(waitlist);
      return;
    }
    setAside.set(lane, [waitlist, shortage.retryAtMs]);
    if (lane.waitlist !== null) lanes.wake(lane.waitlist);
    lane.waitlist = null;
  }

  private parkSetAside(): void {
    if (this.setAside.size === 0) return;
    for (const [lane, [waitlist, retryAtMs]] of this.setAside) this.state.lanes.park(lane, waitlist, retryAtMs);
    this.setAside.clear();
  }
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
  const isMany = state.lanes.all.size > FEW_LANES && turn.quotas.at(-1)?.isNarrow;
  const shared = isMany ? turn.quotas.filter(isWide) : [];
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
