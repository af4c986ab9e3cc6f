/** A shallow copy that lacks these keys. On Node 20 a rest pattern takes ten times as long, and every turn comes here. */
export function without<Source extends object, Key extends keyof Source>(
  source: Source,
  keys: readonly Key[],
): Omit<Source, Key> {
  const copy: Partial<Source> = {};
  for (const key of Object.keys(source) as Key[]) {
    if (key === "__proto__") Object.defineProperty(copy, key, { value: source[key], enumerable: true });
    else if (!keys.includes(key)) copy[key] = source[key];
  }
  return copy as Omit<Source, Key>;
}
