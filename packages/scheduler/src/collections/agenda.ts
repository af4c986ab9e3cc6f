import { SortedList } from "./sorted-list.ts";

/** Something with a place on one agenda, which alone writes these fields. */
export interface Scheduled {
  /** `Infinity` while it is not on the agenda. */
  dueAtMs: number;
  dueSerial: number;
}

/** Items by their due time, and then in the order in which those were set. */
export class Agenda<Item extends Scheduled> {
  private readonly items = new SortedList<Item>((a, b) => a.dueAtMs - b.dueAtMs || a.dueSerial - b.dueSerial);
  private serial = 0;

  /** `Infinity` when there is none. */
  get nextAtMs(): number {
    return this.items.first?.dueAtMs ?? Infinity;
  }

  /** `Infinity` takes the item off. */
  set(item: Item, atMs: number): void {
    if (item.dueAtMs === atMs) return;
    if (item.dueAtMs !== Infinity) this.items.delete(item);
    item.dueAtMs = atMs;
    if (atMs === Infinity) return;
    item.dueSerial = this.serial++;
    this.items.add(item);
  }

  /** Takes off and yields each item that is due. The agenda may be changed meanwhile. */
  *takeDue(nowMs: number): IterableIterator<Item> {
    for (let next = this.items.first; next !== undefined && next.dueAtMs <= nowMs; next = this.items.first) {
      this.set(next, Infinity);
      yield next;
    }
  }
}
