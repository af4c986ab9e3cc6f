import { expect, it } from "vitest";
import { seededRandom } from "../testing/random.ts";
import { WeightedList } from "./sorted-list.ts";

const weigh = (item: number) => (item * 7919) % 1000;

it.each([1, 2, 3])("agrees with a plain array while it grows and drains, from seed %i", (seed) => {
  const random = seededRandom(seed);
  const list = new WeightedList<number>((a, b) => a - b, weigh);
  let plain: number[] = [];
  const check = () => {
    const [key, weight] = [random(3000), 980 + random(20)];
    expect([list.size, list.first, list.countBefore(key), list.firstHeavierThan(weight)]).toEqual([
      plain.length,
      plain[0],
      plain.filter((item) => item < key).length,
      plain.find((item) => weigh(item) > weight),
    ]);
  };
  const remove = (item: number) => {
    expect(list.delete(item)).toBe(plain.includes(item));
    plain = plain.filter((each) => each !== item);
  };
  for (let step = 0; step < 3000; step++) {
    const item = random(3000);
    if (plain.includes(item) || random(5) === 0) {
      remove(item);
    } else {
      list.add(item);
      plain = [...plain, item].sort((a, b) => a - b);
    }
    check();
  }
  expect(plain.length).toBeGreaterThan(1000);
  expect([...list]).toEqual(plain);
  while (plain.length > 0) {
    remove(plain[random(2) * random(plain.length)] as number);
    check();
  }
});
