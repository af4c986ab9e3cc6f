// When V8 rebuilds the table of a Map or Set, the old table keeps its entries and points to the new one. Once one
// table has reached the old generation, that chain keeps every later entry alive until a full collection, however
// soon it is deleted. So each short turn would be copied twice and promoted.
// These collections break the chain by moving to a new Map or Set now and then.

const isWornOut = (deletions: number, size: number): boolean => deletions > 256 + 2 * size;

/** A long-lived map of short-lived entries. Entries may be deleted while it is iterated, but not added. */
export class ChurnMap<Key, Value> {
  #map = new Map<Key, Value>();
  #deletions = 0;

  get size(): number {
    return this.#map.size;
  }

  get(key: Key): Value | undefined {
    return this.#map.get(key);
  }

  has(key: Key): boolean {
    return this.#map.has(key);
  }

  set(key: Key, value: Value): void {
    if (isWornOut(this.#deletions, this.#map.size)) {
      this.#map = new Map(this.#map);
      this.#deletions = 0;
    }
    this.#map.set(key, value);
  }

  delete(key: Key): boolean {
    this.#deletions++;
    return this.#map.delete(key);
  }

  clear(): void {
    this.#map.clear();
  }

  keys(): IterableIterator<Key> {
    return this.#map.keys();
  }

  values(): IterableIterator<Value> {
    return this.#map.values();
  }

  [Symbol.iterator](): IterableIterator<[Key, Value]> {
    return this.#map.entries();
  }
}

export type ReadonlyChurnMap<Key, Value> = Omit<ChurnMap<Key, Value>, "set" | "delete" | "clear">;

/** As `ChurnMap`, for a set. */
export class ChurnSet<Item> {
  #set = new Set<Item>();
  #deletions = 0;

  get size(): number {
    return this.#set.size;
  }

  has(item: Item): boolean {
    return this.#set.has(item);
  }

  add(item: Item): void {
    if (isWornOut(this.#deletions, this.#set.size)) {
      this.#set = new Set(this.#set);
      this.#deletions = 0;
    }
    this.#set.add(item);
  }

  delete(item: Item): boolean {
    this.#deletions++;
    return this.#set.delete(item);
  }

  [Symbol.iterator](): IterableIterator<Item> {
    return this.#set.values();
  }
}
