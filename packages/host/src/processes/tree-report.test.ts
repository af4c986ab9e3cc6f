import { expect, test } from "vitest";
import { Listing, type ProcessEntry } from "./process-table.ts";
import { reportUnowned } from "./tree-report.ts";

test("a small program that keeps a core busy is named beside the five largest", () => {
  const entries = ["busy", "idle", "e", "d", "c", "b", "a"].map(
    (name, pid) => ({ name, pid, startTime: "0", ageMs: 1000, cpuMs: name === "busy" ? 1000 : 0 }) as ProcessEntry,
  );
  const { programs } = reportUnowned(
    entries,
    { sizeOf: ({ pid }) => pid, nameOf: ({ name }) => name },
    new Listing([]),
    1000,
  );
  expect(programs.map(({ name }) => name)).toEqual(["a", "b", "c", "d", "e", "busy"]);
});
