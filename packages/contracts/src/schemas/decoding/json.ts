import { BOUNDS } from "../../bounds.ts";
import { TurngateError } from "../../errors.ts";
import { formatBytes } from "../../text/format.ts";
import { invalid, type Path, show } from "./refusals.ts";

/** Also true of an object from another realm, whose `Object.prototype` is not ours. */
export function isPlainObject(value: unknown): value is Record<string, unknown> {
  if (typeof value !== "object" || value === null) return false;
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === Object.prototype || prototype === null || Object.getPrototypeOf(prototype) === null;
}

/** Refuses what JSON would not carry unchanged, and what is too deep or too large. `root` is the value's own path. */
export function checkJson(value: unknown, root: Path, maxBytes: number): void {
  // Never more than the JSON's bytes. It ends the walk early, even where shared references multiply the work.
  let weight = 0;

  const tooLarge = (): TurngateError => {
    const { message, field } = invalid(root, `is over ${formatBytes(maxBytes)} as JSON: send less`);
    return new TurngateError("too_large", message, { field });
  };

  /** The path of the item that is being visited. One array serves the whole walk. */
  const path = [...root];

  const visitChild = (child: unknown, key: Path[number]): void => {
    path.push(key);
    visit(child);
    path.pop();
  };

  const visit = (item: unknown): void => {
    weight += typeof item === "string" ? item.length + 2 : 1;
    if (weight > maxBytes) throw tooLarge();
    if (item === null || typeof item === "string" || typeof item === "boolean" || Number.isFinite(item)) return;
    if (!Array.isArray(item) && !isPlainObject(item)) {
      const found = typeof item === "object" ? "an instance of a class" : show(item);
      throw invalid(path, `must be plain JSON, not ${found}: convert it first`);
    }
    if (path.length - root.length >= BOUNDS.jsonDepth) {
      throw invalid(root, `is nested over ${BOUNDS.jsonDepth} levels deep, or contains itself: flatten it`);
    }
    if (Array.isArray(item)) {
      for (let index = 0; index < item.length; index++) visitChild(item[index], index);
      return;
    }
    for (const key of Object.keys(item)) {
      const child = item[key];
      if (child === undefined) continue;
      weight += key.length;
      visitChild(child, key);
    }
  };

  visit(value);
  if (new TextEncoder().encode(JSON.stringify(value)).length > maxBytes) throw tooLarge();
}
