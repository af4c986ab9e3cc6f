import { SortedList } from "../collections/sorted-list.ts";
import { FairQueue } from "./fair-queue.ts";
import { Priorities } from "./priorities.ts";
import { byRank, type Ranked } from "./rank.ts";

/** What starts are shared by: a priority, and a tenant within it. Turns without a tenant have the name "". */
export interface Flow {
  readonly level: number;
  readonly tenant: string;
}

/** Turns of one flow that wait alike, known by the first of them. */
interface Waiter extends Flow {
  readonly head: Ranked & { arrival: number };
}

export function byFlow(a: Flow, b: Flow): number {
  return a.level - b.level || (a.tenant === b.tenant ? 0 : a.tenant < b.tenant ? -1 : 1);
}

export const byHead = (a: Waiter, b: Waiter): number => byRank(a.head, b.head);
const byArrival = (a: Waiter, b: Waiter): number => a.head.arrival - b.head.arrival;
const byFlowAndHead = (a: Flow | Waiter, b: Flow | Waiter): number =>
  byFlow(a, b) || ("head" in a && "head" in b ? byHead(a, b) : Number("head" in a) - Number("head" in b));

/** One flow's lanes in a line. */
interface Members<Lane extends Waiter> {
  byRank: SortedList<Lane>;
  byArrival: SortedList<Lane>;
}

/** The lanes that need one limit, in the order in which they get it. Each limit counts only its own starts. */
export class FairLine<Lane extends Waiter> {
  /** How many lanes were last refused here, and how many have been since their turn last came. */
  refusing = 0;
  owing = 0;
  readonly priorities = new Priorities();
  private readonly tenants: (FairQueue<Members<Lane>> | undefined)[] = [];
  /** The lanes that have stepped out, since they lack another limit. */
  private readonly absent = new SortedList<Lane, Flow | Waiter>(byFlowAndHead);

  get isEmpty(): boolean {
    return !this.tenants.some((queue) => queue?.size);
  }

  tenantsAt(level: number): FairQueue<Members<Lane>> {
    return (this.tenants[level] ??= new FairQueue());
  }

  add(lane: Lane, weight: number): void {
    const tenants = this.tenantsAt(lane.level);
    let members = tenants.get(lane.tenant);
    if (members === undefined) {
      members = { byRank: new SortedList<Lane>(byHead), byArrival: new SortedList<Lane>(byArrival) };
      tenants.join(lane.tenant, weight, members);
    }
    members.byRank.add(lane);
    members.byArrival.add(lane);
  }

  /** The lane may be in the line, or have stepped out. */
  delete(lane: Lane): void {
    const tenants = this.tenantsAt(lane.level);
    const members = tenants.get(lane.tenant);
    if (!members?.byRank.delete(lane)) this.absent.delete(lane);
    else if (members.byRank.size === 0) tenants.leave(lane.tenant);
    else members.byArrival.delete(lane);
  }

  has(lane: Lane): boolean {
    return this.tenants[lane.level]?.get(lane.tenant)?.byRank.has(lane) === true;
  }

  stepOut(lane: Lane): void {
    this.delete(lane);
    this.absent.add(lane);
  }

  /** Each flow's lanes, the flow that is next first. */
  *flows(): IterableIterator<Iterable<Lane>> {
    for (const level of this.priorities.order()) for (const { value } of this.tenants[level] ?? []) yield value.byRank;
  }

  /** The lanes of this one's flow whose heads arrived before its own, the earliest first. */
  *arrivedBefore(lane: Lane): IterableIterator<Lane> {
    for (const each of this.tenants[lane.level]?.get(lane.tenant)?.byArrival ?? []) {
      if (byArrival(each, lane) >= 0) return;
      yield each;
    }
  }

  /** The lanes of this one's flow that are ahead of it, but have stepped out. */
  *absentBefore(lane: Lane): IterableIterator<Lane> {
    for (const each of this.absent.from({ level: lane.level, tenant: lane.tenant })) {
      if (byFlowAndHead(each, lane) >= 0) return;
      yield each;
    }
  }

  /** Counts a start of a lane that is in the line. */
  count({ level, tenant }: Lane): void {
    this.tenantsAt(level).count(tenant);
    this.priorities.count(level, (each) => !!this.tenants[each]?.size);
  }
}
