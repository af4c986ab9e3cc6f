const CHUNK_SIZE = 256;

/**
 * A sorted set kept in short arrays, so that adding, removing and ranking stay cheap at any size.
 * No two items may compare equal, and an item's order must not change while it is in the list.
 */
export class SortedList<T extends Key, Key = T> {
  size = 0;
  private chunks: T[][] = [];
  private readonly compare: (a: Key, b: Key) => number;

  constructor(compare: (a: Key, b: Key) => number) {
    this.compare = compare;
  }

  get first(): T | undefined {
    return this.chunks[0]?.[0];
  }

  add(item: T): void {
    this.size++;
    const at = this.chunkFor(item);
    const chunk = this.chunks[at];
    if (chunk === undefined) {
      this.chunks = [[item]];
      return;
    }
    // Most items join at the back and leave from the front, which needs neither a search nor a splice.
    if (this.compare(chunk[chunk.length - 1] as T, item) < 0) chunk.push(item);
    else chunk.splice(this.indexIn(chunk, item), 0, item);
    if (chunk.length > CHUNK_SIZE) this.chunks.splice(at + 1, 0, chunk.splice(CHUNK_SIZE / 2));
  }

  has(item: T): boolean {
    const chunk = this.chunks[this.chunkFor(item)];
    return chunk?.[this.indexIn(chunk, item)] === item;
  }

  delete(item: T): boolean {
    const at = this.chunkFor(item);
    const chunk = this.chunks[at];
    if (chunk === undefined) return false;
    const index = chunk.indexOf(item);
    if (index < 0) return false;
    this.size--;
    if (chunk.length === 1) this.chunks.splice(at, 1);
    else if (index === 0) chunk.shift();
    else if (index === chunk.length - 1) chunk.pop();
    else chunk.splice(index, 1);
    return true;
  }

  /** The items that do not sort before the key. */
  *from(key: Key): IterableIterator<T> {
    const first = this.chunkFor(key);
    for (let at = first; at < this.chunks.length; at++) {
      const chunk = this.chunks[at] as T[];
      for (let index = at === first ? this.indexIn(chunk, key) : 0; index < chunk.length; index++)
        yield chunk[index] as T;
    }
  }

  /** How many items sort before the key. */
  countBefore(key: Key): number {
    const at = this.chunkFor(key);
    const chunk = this.chunks[at];
    if (chunk === undefined) return 0;
    const within = this.indexIn(chunk, key);
    // Summing from the nearer end makes the newest arrival as cheap to rank as the oldest.
    if (at * 2 < this.chunks.length) return this.countChunks(0, at) + within;
    return this.size - this.countChunks(at, this.chunks.length) + within;
  }

  *[Symbol.iterator](): IterableIterator<T> {
    for (const chunk of this.chunks) yield* chunk;
  }

  private countChunks(from: number, to: number): number {
    let count = 0;
    for (let at = from; at < to; at++) count += (this.chunks[at] as T[]).length;
    return count;
  }

  /** The last chunk that begins at or before the key, or else the first. */
  private chunkFor(key: Key): number {
    let low = 0;
    let high = this.chunks.length - 1;
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (this.compare((this.chunks[middle] as T[])[0] as T, key) <= 0) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  private indexIn(chunk: T[], key: Key): number {
    let low = 0;
    let high = chunk.length;
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.compare(chunk[middle] as T, key) < 0) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
