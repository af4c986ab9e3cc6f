// When V8 rebuilds the table of a Map or Set, the old table keeps its entries and points to the new one. Once one
// table has reached the old generation, that chain keeps every later entry alive until a full collection, however
// soon it is deleted. So each short turn would be copied twice and promoted.
// These collections break the chain by moving to a new Map now and then.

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
    if (this.#deletions > 256 + 2 * this.#map.size) {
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
  readonly #items = new ChurnMap<Item, true>();

  get size(): number {
    return this.#items.size;
  }

  has(item: Item): boolean {
    return this.#items.has(item);
  }

  add(item: Item): void {
    this.#items.set(item, true);
  }

  delete(item: Item): boolean {
    return this.#items.delete(item);
  }

  [Symbol.iterator](): IterableIterator<Item> {
    return this.#items.keys();
  }
}
