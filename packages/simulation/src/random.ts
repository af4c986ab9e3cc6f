/** One seed always gives the same choices, and neighbouring seeds give unrelated ones. */
export class Random {
  private state: number;

  constructor(seed: number) {
    this.state = seed;
    this.state = this.below(2 ** 32);
  }

  below(bound: number): number {
    this.state = (this.state + 0x9e3779b9) | 0;
    let mixed = Math.imul(this.state ^ (this.state >>> 16), 0x85ebca6b);
    mixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
    return ((mixed ^ (mixed >>> 16)) >>> 0) % bound;
  }

  chance(percent: number): boolean {
    return this.below(100) < percent;
  }

  of<Item>(items: readonly Item[]): Item {
    return items[this.below(items.length)] as Item;
  }

  maybe<Item>(percent: number, items: readonly Item[]): Item | undefined {
    return this.chance(percent) ? this.of(items) : undefined;
  }
}
