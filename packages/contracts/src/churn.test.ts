import { expect, test } from "vitest";
import { ChurnMap, ChurnSet } from "./churn.ts";

test("entries and their order outlast many moves to a new table", () => {
  const [map, set, plain] = [new ChurnMap<number, string>(), new ChurnSet<number>(), new Map<number, string>()];
  for (let key = 0; key < 5000; key++) {
    for (const each of [map, plain]) each.set(key, `value ${key}`);
    set.add(key);
    const old = key - 7;
    if (old % 100 !== 0) expect([map.delete(old), set.delete(old)]).toEqual(Array(2).fill(plain.delete(old)));
  }
  expect([...map]).toEqual([...plain]);
  expect([...set]).toEqual([...plain.keys()]);
  expect([map.size, set.size, map.get(100), map.has(101)]).toEqual([57, 57, "value 100", false]);
});

test("an entry that is deleted during an iteration is not visited", () => {
  const map = new ChurnMap<number, number>();
  for (let key = 0; key < 2000; key++) map.set(key, key);
  const visited = [];
  for (const key of map.keys()) {
    visited.push(key);
    map.delete(key);
    map.delete(key + 1);
  }
  expect(visited).toEqual(Array.from({ length: 1000 }, (_, index) => 2 * index));
});
