import type { TimelineBar } from "@turngate/contracts";
import { expect, test } from "vitest";
import { layOut } from "./layout.ts";

const HOUR = { fromMs: 0, toMs: 3_600_000 };
const inTurn = (count: number, everyMs: number): TimelineBar[] =>
  Array.from({ length: count }, (_, index) => ({
    id: `t${index}`,
    kind: "turn",
    threadId: "chat",
    submittedMs: index * everyMs,
    endedMs: index * everyMs + 200,
  }));

test("a few short turns that would hide each other get a line each", () => {
  const lines = layOut(inTurn(6, 200), HOUR, 1000);
  expect(
    lines.map(({ items }) => items.map(({ bars, left, right }) => [bars.length, Math.round(right - left)])),
  ).toEqual(Array(6).fill([[1, 7]]));
});

test("10,000 turns are drawn as few crowds, which leave none out and do not overlap", () => {
  const bars = inTurn(10_000, 350);
  const [{ items }, ...rest] = layOut(bars, HOUR, 1000);
  expect([rest, items.length < 60]).toEqual([[], true]);
  expect(items.flatMap((item) => item.bars)).toEqual(bars);
  expect(items.filter((item, index) => item.right > (items[index + 1]?.left ?? 1000))).toEqual([]);
});

test("at the closest zoom there are no crowds, since none could be opened", () => {
  const lines = layOut(
    inTurn(30, 0).map((bar) => ({ ...bar, endedMs: 0 })),
    { fromMs: 0, toMs: 1000 },
    1000,
  );
  expect(lines).toHaveLength(30);
});
