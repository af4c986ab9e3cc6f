const MOST_ENTRIES = 1000;

/** A map that keeps only the entries that were set last. */
export class Recent<Value> extends Map<string, Value> {
  private readonly most: number;

  constructor(most: number = MOST_ENTRIES) {
    super();
    this.most = most;
  }

  override set(key: string, value: Value): this {
    this.delete(key);
    if (this.size >= this.most) this.delete(this.keys().next().value as string);
    return super.set(key, value);
  }
}
