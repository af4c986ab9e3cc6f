import { SortedList } from "./sorted-list.ts";

interface Deadline<Key> {
  key: Key;
  atMs: number;
  serial: number;
}

/** At most one deadline for each key: the earliest first, and equal ones in the order in which they were set. */
export class Deadlines<Key> {
  private readonly byKey = new Map<Key, Deadline<Key>>();
  private readonly byTime = new SortedList<Deadline<Key>>((a, b) => a.atMs - b.atMs || a.serial - b.serial);
  private serial = 0;

  /** `Infinity` when there is none. */
  get nextAtMs(): number {
    return this.byTime.first?.atMs ?? Infinity;
  }

  get size(): number {
    return this.byKey.size;
  }

  keys(): IterableIterator<Key> {
    return this.byKey.keys();
  }

  of(key: Key): number {
    return this.byKey.get(key)?.atMs ?? Infinity;
  }

  /** `undefined` or `Infinity` removes the key's deadline. */
  set(key: Key, atMs: number | undefined = Infinity): void {
    const old = this.byKey.size === 0 ? undefined : this.byKey.get(key);
    if ((old?.atMs ?? Infinity) === atMs) return;
    if (old !== undefined) this.byTime.delete(old);
    if (atMs === Infinity) {
      this.byKey.delete(key);
      return;
    }
    const deadline = { key, atMs, serial: this.serial++ };
    this.byKey.set(key, deadline);
    this.byTime.add(deadline);
  }

  /** Removes and yields each key that is due. Deadlines may be changed meanwhile. */
  takeDue(nowMs: number): Iterable<Key> {
    // Each batch asks ten of these, and mostly finds nothing worth a generator.
    return this.nextAtMs <= nowMs ? this.takeEach(nowMs) : [];
  }

  private *takeEach(nowMs: number): IterableIterator<Key> {
    for (let next = this.byTime.first; next !== undefined && next.atMs <= nowMs; next = this.byTime.first) {
      this.set(next.key, undefined);
      yield next.key;
    }
  }
}
