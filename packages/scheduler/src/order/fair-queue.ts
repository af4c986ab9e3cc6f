import { Deadlines } from "../collections/deadlines.ts";
import { SortedList } from "../collections/sorted-list.ts";

// Weighted fair queuing (Demers, Keshav and Shenker) of tenants, where every start has the same size.
//
// Each tenant has a tag: the virtual time at which its next start begins. A start moves its tenant's tag on by
// 1 ÷ weight, and the virtual time by 1 ÷ the weights of all in the queue. The tenant whose next start would end first
// goes next. One that joins begins at the virtual time, so it has saved nothing up.
//
// A start may go to a tenant that is not first, when those before it have no room. They stay first, but lose what they
// could not use, or a tenant that was stuck for a day would be owed a day.

/** No more tenants than this lose their unused starts at once. */
const MAX_SKIPPED = 64;
const MAX_IDLE = 1024;
/** Virtual time is in whole numbers, so that ties are exact. Every usual weight divides this one. */
const UNIT = 720_720 * 100;

/** Where a tenant stands: its next start ends at `tag + stride`. Of two that would end together, the lower serial goes first. */
export interface Standing {
  tag: number;
  stride: number;
  serial: number;
}

interface Entry<Value> extends Standing {
  tenant: string;
  value: Value;
  weight: number;
  /** How many starts there had been when it left. Unset while it is in the queue. */
  leftAt: number | undefined;
}

const strideOf = (weight: number): number => Math.max(1, Math.round(UNIT / weight));

export const byStanding = (a: Standing, b: Standing): number =>
  a.tag + a.stride - b.tag - b.stride || a.serial - b.serial;

export class FairQueue<Value> {
  private readonly entries = new Map<string, Entry<Value>>();
  private readonly order = new SortedList<Entry<Value>>(byStanding);
  /** A tenant that has left is forgotten once the virtual time has caught up with its tag. */
  private readonly idle = new Deadlines<string>();
  private now = 0;
  private weights = 0;
  private starts = 0;
  private serial = 0;

  get size(): number {
    return this.order.size;
  }

  /** The value of a tenant that is in the queue. */
  get(tenant: string): Value | undefined {
    const entry = this.entries.get(tenant);
    return entry?.leftAt === undefined ? entry?.value : undefined;
  }

  /** The next tenant's first. */
  *[Symbol.iterator](): IterableIterator<{ tenant: string; value: Value }> {
    yield* this.order;
  }

  /** Where a tenant stands, or would if it joined now. */
  standingOf(tenant: string, weight: number): Standing {
    const entry = this.entries.get(tenant);
    // A tenant that has missed no start was not idle.
    const keepsPlace = entry !== undefined && (entry.leftAt ?? this.starts) === this.starts;
    const tag = keepsPlace ? entry.tag : Math.max(entry?.tag ?? 0, this.now);
    return { tag, stride: strideOf(weight), serial: keepsPlace ? entry.serial : this.serial + 1 };
  }

  /** How many tenants go before this one does. */
  countBefore(tenant: string): number | undefined {
    return this.get(tenant) === undefined
      ? undefined
      : this.order.countBefore(this.entries.get(tenant) as Entry<Value>);
  }

  join(tenant: string, weight: number, value: Value): void {
    const { tag, stride, serial } = this.standingOf(tenant, weight);
    const entry = { tenant, value, weight, tag, stride, serial, leftAt: undefined };
    this.serial = Math.max(this.serial, serial);
    this.entries.set(tenant, entry);
    this.idle.set(tenant, undefined);
    this.order.add(entry);
    this.weights += weight;
  }

  leave(tenant: string): void {
    const entry = this.entries.get(tenant) as Entry<Value>;
    this.order.delete(entry);
    this.weights = this.order.size === 0 ? 0 : this.weights - entry.weight;
    entry.leftAt = this.starts;
    this.idle.set(tenant, entry.tag);
    // With no start to move the virtual time on, tenants that come and go would pile up.
    if (this.idle.size > MAX_IDLE) this.forgetIdle();
  }

  /** Counts a start of a tenant that is in the queue. */
  count(tenant: string): void {
    const entry = this.entries.get(tenant) as Entry<Value>;
    const skipped: Entry<Value>[] = [];
    for (const each of this.order) if (each === entry || skipped.push(each) === MAX_SKIPPED) break;
    this.now = Math.max(this.now, entry.tag);
    for (const each of skipped) this.move(each, Math.max(each.tag, this.now - each.stride));
    this.move(entry, entry.tag + entry.stride);
    this.now += strideOf(this.weights);
    this.starts++;
    this.forgetIdle();
  }

  private forgetIdle(): void {
    for (const tenant of this.idle.takeDue(this.now)) this.entries.delete(tenant);
  }

  private move(entry: Entry<Value>, tag: number): void {
    this.order.delete(entry);
    entry.tag = tag;
    this.order.add(entry);
  }
}
