/** Counts things under way, so that closing can wait for them. */
export class WaitGroup {
  #count = 0;
  readonly #waiters: (() => void)[] = [];

  get isEmpty(): boolean {
    return this.#count === 0;
  }

  add(): void {
    this.#count++;
  }

  done(): void {
    if (--this.#count === 0) for (const wake of this.#waiters.splice(0)) wake();
  }

  wait(): Promise<void> {
    return this.#count === 0 ? Promise.resolve() : new Promise((resolve) => this.#waiters.push(resolve));
  }
}
