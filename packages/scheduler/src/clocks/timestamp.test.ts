import * as fc from "effect/FastCheck";
import { expect, it } from "vitest";
import { timestamp } from "./timestamp.ts";

it("writes each of a run of nearby moments as Date does", () => {
  const offsets = fc.array(fc.integer({ min: -20_000, max: 20_000 }).map((tenths) => tenths / 10));
  const property = fc.property(fc.integer({ min: -8e15, max: 8e15 }), offsets, (baseMs, offsetsMs) => {
    for (const ms of offsetsMs) expect(timestamp(baseMs + ms)).toBe(new Date(baseMs + ms).toISOString());
  });
  fc.assert(property);
});
