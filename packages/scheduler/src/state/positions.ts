import { PRIORITIES } from "@turngate/contracts";
import { SortedList } from "../collections/sorted-list.ts";
import { take } from "../collections/take.ts";
import { byRank, isAhead } from "../order/rank.ts";
import type { LiveTurn } from "./model.ts";

/** With more tenants than this waiting at one priority, the others are taken to be alike. */
const MAX_TENANTS_COUNTED = 64;

/** Waiting turns in the order in which they are expected to start: by priority, and within one, tenants by weight. */
export class Positions {
  size = 0;
  private readonly levels = PRIORITIES.map(() => ({ size: 0, tenants: new Map<string, SortedList<LiveTurn>>() }));
  private readonly weightOf: (tenant: string) => number;

  constructor(weightOf: (tenant: string) => number) {
    this.weightOf = weightOf;
  }

  add(turn: LiveTurn): void {
    const group = this.groupOf(turn);
    const turns = group.tenants.get(turn.tenant) ?? new SortedList<LiveTurn>(byRank);
    group.tenants.set(turn.tenant, turns);
    turns.add(turn);
    group.size++;
    this.size++;
  }

  delete(turn: LiveTurn): void {
    const group = this.groupOf(turn);
    const turns = group.tenants.get(turn.tenant);
    if (!turns?.delete(turn)) return;
    if (turns.size === 0) group.tenants.delete(turn.tenant);
    group.size--;
    this.size--;
  }

  /** The turn need not have been added. */
  countBefore(turn: LiveTurn): number {
    const { size, tenants } = this.groupOf(turn);
    const own = tenants.get(turn.tenant);
    const ownAhead = own?.countBefore(turn) ?? 0;
    let count = ownAhead;
    for (const better of this.levels.slice(0, turn.level)) count += better.size;
    const rounds = (ownAhead + 1) / this.weightOf(turn.tenant);
    if (tenants.size > MAX_TENANTS_COUNTED) {
      return count + Math.min(size - (own?.size ?? 0), Math.floor(rounds * (tenants.size - 1)));
    }
    for (const [tenant, turns] of tenants) {
      if (turns === own) continue;
      const starts = rounds * this.weightOf(tenant);
      const winsTies = isAhead(turns.first as LiveTurn, own?.first ?? turn);
      count += Math.min(turns.size, winsTies ? Math.floor(starts) : Math.ceil(starts) - 1);
    }
    return count;
  }

  /** About the first so many. Tenants are taken in rounds, whatever their weights. */
  first(count: number): LiveTurn[] {
    const found: LiveTurn[] = [];
    for (const { tenants } of this.levels) {
      const lines = take(tenants.values(), count).map((turns) => turns[Symbol.iterator]());
      for (const line of lines) {
        if (found.length >= count) return found;
        const { done, value } = line.next();
        if (done) continue;
        found.push(value);
        lines.push(line);
      }
    }
    return found;
  }

  /** The first so many, in the order that `countBefore` counts. */
  inOrder(count: number): LiveTurn[] {
    let found: LiveTurn[] = [];
    for (const { tenants } of this.levels) {
      const left = count - found.length;
      const [only] = tenants.values();
      found = found.concat(tenants.size > 1 ? this.byWeight(tenants, left) : take(only ?? [], left));
    }
    return found;
  }

  /** Of more tenants than `count`, only those that began to wait first are looked at. */
  private byWeight(tenants: Map<string, SortedList<LiveTurn>>, count: number): LiveTurn[] {
    const lines = take(tenants, count)
      .sort(([, a], [, b]) => byRank(a.first as LiveTurn, b.first as LiveTurn))
      .map(([tenant, turns], rank) => ({ rank, weight: this.weightOf(tenant), go: 1, rest: turns[Symbol.iterator]() }));
    const next = new SortedList<(typeof lines)[number]>((a, b) => a.go / a.weight - b.go / b.weight || a.rank - b.rank);
    for (const line of lines) next.add(line);
    const found: LiveTurn[] = [];
    for (let line = next.first; line !== undefined && found.length < count; line = next.first) {
      next.delete(line);
      const { done, value } = line.rest.next();
      if (done) continue;
      found.push(value);
      line.go++;
      next.add(line);
    }
    return found;
  }

  private groupOf({ level }: LiveTurn): Positions["levels"][number] {
    return this.levels[level] as Positions["levels"][number];
  }
}
