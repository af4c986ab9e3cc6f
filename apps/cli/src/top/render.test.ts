import type { HostStatus } from "@turngate/contracts";
import { expect, test } from "vitest";
import { columnsOf } from "../terminal/table.ts";
import { renderTop } from "./render.ts";

const MIB = 2 ** 20;
const part = (name: string, mib: number, cores = 0) => ({ name, pid: 4_000_000, bytes: mib * MIB, cores, ageMs: 9000 });
const sessions = [1, 2, 3, 4, 5, 6].map((count) => ({
  ...part("", 500 + count, count === 1 ? 2 : 0),
  label: `Claude Code in \x1b[2J${"店".repeat(40)} (${count})`,
  agent: "claude",
  threadId: `thread-${count}`,
  project: "shop",
  terminal: `pts/${count}`,
  state: "idle",
  own: part("", 300),
  helpers: [part("mcp", 200), part("tiny", 1)],
  commands: count === 1 ? [{ ...part("make in shop", 1, 2), state: "running" }] : [],
  leftovers: [],
}));
const unowned = { ...part("", 900), programs: [{ ...part("firefox", 800), count: 9 }] };
const host = { name: "box", pressure: "calm", memory: null, sessions, leftovers: [], unowned } as unknown as HostStatus;
const render = (columns: number, rows: number, order: "memory" | "cpu" = "memory") =>
  renderTop([host], { columns, rows, order, hasColor: false });

test.for([
  [20, 3],
  [40, 10],
  [80, 24],
  [160, 50],
] as const)("it fills %i by %i and no more", ([columns, rows]) => {
  const lines = render(columns, rows);
  expect(lines).toHaveLength(rows);
  expect(Math.max(...lines.map(columnsOf))).toBeLessThanOrEqual(columns);
  expect(lines.join("")).not.toContain("\x1b");
});

test("a small screen keeps every session, its terminal and what is busy, and counts what it hides", () => {
  const text = render(80, 24).join("\n");
  expect(text.match(/\((\d)\) +idle .* pts\/\1/g)).toHaveLength(6);
  expect(text).toMatch(/^ {2}make +running +1 MiB +200%/m);
  expect(text).toMatch(/^In no session.*\n {2}firefox ×9/m);
  expect(text).toContain("8 smaller rows hidden");
});

test("it sorts by memory or by CPU", () => {
  expect([render(160, 50)[4], render(160, 50, "cpu")[4]]).toEqual([
    expect.stringMatching(/thread-6$/),
    expect.stringMatching(/thread-1$/),
  ]);
});
