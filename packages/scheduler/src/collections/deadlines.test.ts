import { expect, it } from "vitest";
import { seededRandom } from "../testing/random.ts";
import { Deadlines } from "./deadlines.ts";

it.each([1, 2, 3])("agrees with a plain array, from seed %i", (seed) => {
  const random = seededRandom(seed);
  const deadlines = new Deadlines<number>();
  let plain: { key: number; atMs: number }[] = [];
  for (let nowMs = 0; nowMs < 3000; nowMs++) {
    const key = random(600);
    const atMs = random(5) === 0 ? [undefined, Infinity][random(2)] : nowMs + random(2000);
    const old = plain.find((each) => each.key === key);
    expect(deadlines.of(key)).toBe(old?.atMs ?? Infinity);
    deadlines.set(key, atMs);
    if (old?.atMs !== atMs) {
      plain = plain.filter((each) => each !== old);
      if (atMs !== undefined && atMs !== Infinity) plain = [...plain, { key, atMs }].sort((a, b) => a.atMs - b.atMs);
    }
    expect(deadlines.nextAtMs).toBe(plain[0]?.atMs ?? Infinity);
    if (random(20) > 0) continue;
    expect([...deadlines.takeDue(nowMs)]).toEqual(plain.filter((each) => each.atMs <= nowMs).map((each) => each.key));
    plain = plain.filter((each) => each.atMs > nowMs);
  }
});

it("skips a deadline that is removed while earlier ones are being taken", () => {
  const deadlines = new Deadlines<string>();
  for (const key of ["a", "b", "c"]) deadlines.set(key, 1);
  const taken = [];
  for (const key of deadlines.takeDue(1)) {
    taken.push(key);
    deadlines.set("b", undefined);
  }
  expect(taken).toEqual(["a", "c"]);
});
