import { PRIORITIES } from "@turngate/contracts";
import { SortedList } from "../collections/sorted-list.ts";
import { take } from "../collections/take.ts";
import { FairLine } from "../order/fair-line.ts";
import { byStanding, type Standing } from "../order/fair-queue.ts";
import { roundOf, startsBefore } from "../order/priorities.ts";
import { byRank, withinFlow } from "../order/rank.ts";
import type { Line, LiveTurn } from "./model.ts";

/** With more tenants than this waiting at one priority, the others are taken to be alike. */
const MAX_TENANTS_COUNTED = 64;

const UNCOUNTED: Line = new FairLine();

interface Level {
  size: number;
  tenants: Map<string, SortedList<LiveTurn>>;
}

/** The waiting turns of one kind that are not held, in the order in which they would start if all waited for one limit. */
export class Positions {
  size = 0;
  /** Those of them that wait on limits alone. */
  readonly inLine = new SortedList<LiveTurn>(byRank);
  /** The line that decided their last start. */
  lastLine = UNCOUNTED;
  private readonly overdue = new SortedList<LiveTurn>(byRank);
  private readonly levels = PRIORITIES.map((): Level => ({ size: 0, tenants: new Map() }));
  private readonly weightOf: (tenant: string) => number;

  constructor(weightOf: (tenant: string) => number) {
    this.weightOf = weightOf;
  }

  get isOneFlow(): boolean {
    return this.levels.reduce((flows, { tenants }) => flows + tenants.size, 0) <= 1;
  }

  add(turn: LiveTurn): void {
    this.size++;
    if (turn.overdue) return this.overdue.add(turn);
    const level = this.levelOf(turn);
    const turns = level.tenants.get(turn.tenant) ?? new SortedList<LiveTurn>(withinFlow);
    level.tenants.set(turn.tenant, turns);
    turns.add(turn);
    level.size++;
  }

  delete(turn: LiveTurn): void {
    const level = this.levelOf(turn);
    const turns = turn.overdue ? this.overdue : level.tenants.get(turn.tenant);
    if (!turns?.delete(turn)) return;
    this.size--;
    if (turn.overdue) return;
    if (turns.size === 0) level.tenants.delete(turn.tenant);
    level.size--;
  }

  /** The turn need not have been added. */
  countBefore(turn: LiveTurn): number {
    if (turn.overdue) return this.overdue.countBefore(turn);
    const index = this.countWithinLevel(turn);
    if (this.levelOf(turn).size === this.size) return index;
    const sizes = this.levels.map(({ size }) => size);
    return this.overdue.size + startsBefore(this.line.priorities, sizes, turn.listedLevel, index);
  }

  /** The first so many, in the order that `countBefore` counts. */
  inOrder(count: number): LiveTurn[] {
    const found = take(this.overdue, count);
    const priorities = this.line.priorities.copy();
    const left = this.levels.map(({ size }) => size);
    const turns = this.levels.map((_, level) => this.withinLevel(level, count));
    while (found.length < count) {
      const level = priorities.take((each) => (left[each] as number) > 0);
      if (level === undefined) break;
      const next: LiveTurn | undefined = turns[level]?.next().value;
      left[level] = next === undefined ? 0 : (left[level] as number) - 1;
      if (next !== undefined) found.push(next);
    }
    return found;
  }

  /** Gives the part of the starts that a tenant gets, for as long as all keep waiting. `isPaused` tenants get none. */
  shares(isPaused: (tenant: string) => boolean): (tenant: string) => number {
    const weightOf = (tenant: string): number => (isPaused(tenant) ? 0 : this.weightOf(tenant));
    const sum = (numbers: number[]): number => numbers.reduce((a, b) => a + b, 0);
    const weights = this.levels.map(({ tenants }) => sum(Array.from(tenants.keys(), weightOf)));
    const round = roundOf((level) => (weights[level] as number) > 0);
    const shareAt = (tenant: string, level: number): number =>
      ((round[level] as number) / sum(round)) * (weightOf(tenant) / (weights[level] as number));
    return (tenant) =>
      sum(
        this.levels.map(({ tenants }, level) => (tenants.has(tenant) && weightOf(tenant) ? shareAt(tenant, level) : 0)),
      );
  }

  /** The line whose counts give the order: that of the limit which holds these turns back. */
  private get line(): Line {
    return this.lastLine.refusing > 0 ? this.lastLine : (this.inLine.first?.lane?.refusedBy[0] ?? UNCOUNTED);
  }

  private standingOf(level: number, tenant: string): Standing {
    return this.line.tenantsAt(level).standingOf(tenant, this.weightOf(tenant));
  }

  private countWithinLevel(turn: LiveTurn): number {
    const { listedLevel: level } = turn;
    const { size, tenants } = this.levelOf(turn);
    const own = tenants.get(turn.tenant);
    let count = own?.countBefore(turn) ?? 0;
    if (size === own?.size) return count;
    if (tenants.size > MAX_TENANTS_COUNTED) {
      const inFirstRound = this.line.tenantsAt(level).countBefore(turn.tenant) ?? tenants.size - 1;
      const inLaterRounds = Math.floor((count / this.weightOf(turn.tenant)) * (tenants.size - 1));
      return count + Math.min(size - (own?.size ?? 0), inFirstRound + inLaterRounds);
    }
    const mine = this.standingOf(level, turn.tenant);
    const end = mine.tag + (count + 1) * mine.stride;
    for (const [tenant, turns] of tenants) {
      if (turns === own) continue;
      const { tag, stride, serial } = this.standingOf(level, tenant);
      const winsTies = (serial - mine.serial || withinFlow(turns.first as LiveTurn, own?.first ?? turn)) < 0;
      const starts = (end - tag) / stride;
      count += Math.max(0, Math.min(turns.size, winsTies ? Math.floor(starts) : Math.ceil(starts) - 1));
    }
    return count;
  }

  /** Of more tenants than `count`, only so many from the front of the line are looked at, and as many others. */
  private *withinLevel(level: number, count: number): IterableIterator<LiveTurn> {
    const { tenants } = this.levels[level] as Level;
    const inFront = take(this.line.tenantsAt(level), count).map(({ tenant }) => tenant);
    const queues = [...new Set([...inFront, ...take(tenants.keys(), count)])].flatMap((tenant) => {
      const turns = tenants.get(tenant);
      const standing = this.standingOf(level, tenant);
      return turns ? { ...standing, first: turns.first as LiveTurn, rest: turns[Symbol.iterator]() } : [];
    });
    const next = new SortedList<(typeof queues)[number]>((a, b) => byStanding(a, b) || withinFlow(a.first, b.first));
    for (const queue of queues) next.add(queue);
    for (let queue = next.first; queue !== undefined; queue = next.first) {
      next.delete(queue);
      const { done, value } = queue.rest.next();
      if (done) continue;
      yield value;
      queue.tag += queue.stride;
      next.add(queue);
    }
  }

  private levelOf({ listedLevel }: LiveTurn): Level {
    return this.levels[listedLevel] as Level;
  }
}
