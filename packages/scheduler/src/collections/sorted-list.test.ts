import * as fc from "effect/FastCheck";
import { expect, it } from "vitest";
import { SortedList } from "./sorted-list.ts";

const items = fc.array(fc.noBias(fc.nat(3000)), { maxLength: 1500, size: "max" });

it("agrees with a plain array while it grows past many chunks and drains", () => {
  const property = fc.property(items, (toggled) => {
    const list = new SortedList<number>((a, b) => a - b);
    const plain: number[] = [];
    const toggle = (item: number) => {
      const before = plain.filter((each) => each < item).length;
      const wasIn = plain[before] === item;
      expect([list.countBefore(item), list.delete(item)]).toEqual([before, wasIn]);
      if (!wasIn) list.add(item);
      plain.splice(before, Number(wasIn), ...(wasIn ? [] : [item]));
      expect([list.size, list.first, list.from(item).next().value]).toEqual([plain.length, plain[0], plain[before]]);
    };
    toggled.forEach(toggle);
    expect([...list]).toEqual(plain);
    toggled.filter((item, at) => plain.includes(item) && toggled.indexOf(item) === at).forEach(toggle);
    expect([...list]).toEqual([]);
  });
  fc.assert(property, { numRuns: 10, seed: 1 });
});
