import { expect, test } from "vitest";
import { UsageError } from "./arguments.ts";
import { parseDuration, parseSize } from "./quantities.ts";
import { seeded } from "./testing/seeded.ts";

test("a size means the same in any case and spacing", () => {
  const { below, pick } = seeded(1);
  const units = Object.entries({
    "": 1,
    B: 1,
    bytes: 1,
    K: 1024,
    kB: 1e3,
    M: 2 ** 20,
    Mi: 2 ** 20,
    MB: 1e6,
    GiB: 2 ** 30,
    GB: 1e9,
    T: 2 ** 40,
  });
  for (let round = 0; round < 2000; round++) {
    const amount = below(4000) / 4;
    const [unit, bytes] = pick(units);
    const text = `${pick(["", " "])}${amount}${pick(["", " ", "\u00a0"])}${pick([unit, unit.toLowerCase(), unit.toUpperCase()])}`;
    expect(parseSize(text, "size"), text).toBe(Math.round(amount * bytes));
  }
});

test("a duration is the sum of its parts", () => {
  const { below, pick } = seeded(2);
  const units = Object.entries({
    ms: 1,
    s: 1e3,
    sec: 1e3,
    Seconds: 1e3,
    m: 6e4,
    min: 6e4,
    h: 36e5,
    hours: 36e5,
    d: 864e5,
  });
  for (let round = 0; round < 2000; round++) {
    const parts = Array.from({ length: 1 + below(3) }, () => [below(400) / 4, ...pick(units)] as const);
    const text = parts.map(([amount, unit]) => `${amount}${pick(["", " "])}${unit}`).join(pick(["", " "]));
    const total = parts.reduce((sum, [amount, , ms]) => sum + amount * ms, 0);
    expect(parseDuration(text, "time", "s"), text).toBe(Math.round(total));
  }
});

test("a bare duration counts in the unit of its field", () => {
  expect([parseDuration("1.5", "time", "s"), parseDuration("250", "time", "ms")]).toEqual([1500, 250]);
});

test.each(["", "-1", "1,5G", "1.2.3", "G", "1h30", "5 parsecs", "1e400", "Infinity", "9".repeat(30)])(
  "refuses %j",
  (text) => {
    expect(() => parseSize(text, "--memory")).toThrow(/^--memory: /);
    expect(() => parseDuration(text, "--wait", "s")).toThrow(/^--wait: /);
  },
);

test("any text gives a whole number or a usage error", () => {
  const { text } = seeded(3);
  for (let round = 0; round < 3000; round++) {
    const noise = text([..."0179. -+,emsihGBk"], 7);
    for (const parse of [() => parseSize(noise, "x"), () => parseDuration(noise, "x", "s")]) {
      let outcome: unknown;
      try {
        outcome = parse();
      } catch (error) {
        outcome = error;
      }
      expect(outcome instanceof UsageError || (Number.isSafeInteger(outcome) && Number(outcome) >= 0), noise).toBe(
        true,
      );
    }
  }
});
