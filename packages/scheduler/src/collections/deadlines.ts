import { SortedList } from "./sorted-list.ts";

interface Deadline<Key> {
  atMs: number;
  serial: number;
  key: Key;
}

/** At most one deadline for each key, earliest first. */
export class Deadlines<Key> {
  private readonly byKey = new Map<Key, Deadline<Key>>();
  private readonly byTime = new SortedList<Deadline<Key>>((a, b) => a.atMs - b.atMs || a.serial - b.serial);
  private serial = 0;

  /** `Infinity` when there is none. */
  get nextAtMs(): number {
    return this.byTime.first?.atMs ?? Infinity;
  }

  of(key: Key): number {
    return this.byKey.get(key)?.atMs ?? Infinity;
  }

  /** `undefined` or `Infinity` removes the key's deadline. */
  set(key: Key, atMs: number | undefined): void {
    const old = this.byKey.size === 0 ? undefined : this.byKey.get(key);
    if (old?.atMs === atMs) return;
    if (old !== undefined) {
      this.byTime.delete(old);
      this.byKey.delete(key);
    }
    if (atMs === undefined || atMs === Infinity) return;
    const deadline = { atMs, serial: this.serial++, key };
    this.byKey.set(key, deadline);
    this.byTime.add(deadline);
  }

  /** Removes and yields each key that is due. Deadlines may be changed meanwhile. */
  *takeDue(nowMs: number): IterableIterator<Key> {
    for (let next = this.byTime.first; next !== undefined && next.atMs <= nowMs; next = this.byTime.first) {
      this.set(next.key, undefined);
      yield next.key;
    }
  }
}
