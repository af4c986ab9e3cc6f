import { SortedList } from "../collections/sorted-list.ts";
import { FairQueue, MAX_PASSED } from "./fair-queue.ts";
import { INTERACTIVE } from "./rank.ts";

/** By level: 8 to 1 between neighbours. */
const PRIORITY_WEIGHTS = [64, 8, 1];

/** What shares are kept by: a priority, and a tenant within it. Turns without a tenant have the name "". */
export interface Flow {
  readonly level: number;
  readonly tenant: string;
}

export function byFlow(a: Flow, b: Flow): number {
  return a.level - b.level || (a.tenant === b.tenant ? 0 : a.tenant < b.tenant ? -1 : 1);
}

const keyOf = ({ level, tenant }: Flow): string => `${level}\t${tenant}`;

/** Whose go it is at one limit. Priorities share its starts by weight, and within each, tenants do. */
export class Shares<Lane extends Flow> {
  /** How many lanes were last refused here. With none, the limit holds nobody back. */
  refused = 0;
  /** The last start passed an interactive lane, so the next is an interactive lane's, whatever the weights say. */
  owesInteractive = false;
  private readonly priorities = new FairQueue<number, FairQueue<string, SortedList<Lane>>>();
  /** The lanes that have stepped out, by flow. */
  private readonly absent = new Map<string, SortedList<Lane>>();
  private readonly compare: (a: Lane, b: Lane) => number;

  constructor(compare: (a: Lane, b: Lane) => number) {
    this.compare = compare;
  }

  add(lane: Lane, weight: number): void {
    const tenants = this.priorities.join(lane.level, PRIORITY_WEIGHTS[lane.level] as number, () => new FairQueue());
    tenants.join(lane.tenant, weight, () => new SortedList(this.compare)).add(lane);
  }

  delete(lane: Lane): void {
    const tenants = this.priorities.get(lane.level);
    const lanes = tenants?.get(lane.tenant);
    if (!lanes?.delete(lane) || lanes.size > 0) return;
    tenants?.leave(lane.tenant);
    if (tenants?.size === 0) this.priorities.leave(lane.level);
  }

  addAbsent(lane: Lane): void {
    const lanes = this.absent.get(keyOf(lane)) ?? new SortedList(this.compare);
    lanes.add(lane);
    this.absent.set(keyOf(lane), lanes);
  }

  deleteAbsent(lane: Lane): void {
    const lanes = this.absent.get(keyOf(lane));
    if (lanes?.delete(lane) && lanes.size === 0) this.absent.delete(keyOf(lane));
  }

  /** A lane ahead of this one in its flow, stepped out or not, that passes the test. It tests only so many. */
  findAhead(lane: Lane, test: (lane: Lane) => boolean): Lane | undefined {
    for (const lanes of [this.priorities.get(lane.level)?.get(lane.tenant), this.absent.get(keyOf(lane))]) {
      let seen = 0;
      for (const each of lanes ?? []) {
        if (++seen > MAX_PASSED || this.compare(each, lane) >= 0) break;
        if (test(each)) return each;
      }
    }
    return undefined;
  }

  /** The lane whose go it is, of those that have not had theirs. */
  next(tried: ReadonlySet<Lane>, isInteractiveFirst: boolean): Lane | undefined {
    const first = isInteractiveFirst ? this.priorities.get(INTERACTIVE) : undefined;
    for (const tenants of first ? [first, ...this.priorities.values()] : this.priorities.values()) {
      for (const lanes of tenants.values()) for (const lane of lanes) if (!tried.has(lane)) return lane;
    }
    return undefined;
  }

  /** Counts a start of a lane that has been added. */
  charge({ level, tenant }: Lane): void {
    this.priorities.get(level)?.charge(tenant);
    this.priorities.charge(level);
    this.owesInteractive = level !== INTERACTIVE && this.priorities.get(INTERACTIVE) !== undefined;
  }
}
