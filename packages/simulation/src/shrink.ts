import { isJsonObject } from "@turngate/contracts";
import { run } from "./run.ts";
import type { Scenario } from "./scenario.ts";

/** Any field inside these may be left out, at any depth. */
const OPEN = new Set(["settings", "spec", "patch", "finish", "backoff"]);
const OPTIONAL = new Set(["fate", "afterMs", "hasArrivals"]);

/** Every copy of a value with one part left out or one pick made plain. */
function* smaller(value: unknown, isOpen: boolean): Generator<unknown> {
  if (Array.isArray(value)) {
    for (let at = value.length - 1; at >= 0; at--) yield value.toSpliced(at, 1);
    for (const [at, item] of value.entries()) for (const less of smaller(item, isOpen)) yield value.with(at, less);
  } else if (isJsonObject(value)) {
    for (const [key, item] of Object.entries(value)) {
      if (item !== undefined && (isOpen || OPTIONAL.has(key))) yield { ...value, [key]: undefined };
      if (key === "pick" && typeof item === "number") {
        for (let pick = 0; pick < Math.min(item, 4); pick++) yield { ...value, pick };
      }
      for (const less of smaller(item, isOpen || OPEN.has(key))) yield { ...value, [key]: less };
    }
  }
}

/** Drops steps, commands, fields and settings for as long as the same check still fails. */
export async function shrink(scenario: Scenario, check: string): Promise<Scenario> {
  let best = scenario;
  for (let hasShrunk = true; hasShrunk; ) {
    hasShrunk = false;
    let candidates = [...smaller(best, false)] as Scenario[];
    for (let at = 0; at < candidates.length; ) {
      const candidate = candidates[at] as Scenario;
      if ((await run(candidate)).violation?.check === check) {
        best = candidate;
        hasShrunk = true;
        candidates = [...smaller(best, false)] as Scenario[];
      } else {
        at++;
      }
    }
  }
  return best;
}
