import { execFile } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { compare } from "./compare.mjs";
import { LAPTOPS, playWorkingDay } from "./working-day.mjs";
import { generateRuns, generateToolRuns, MACHINES, randomFrom, readRuns, SHAPES, shuffled } from "./workloads.mjs";

const RUN = '{"memoryMb": [10, 200, 900], "cpuPercent": [0, 50, 100]}';

function saved(content) {
  const folder = mkdtempSync(join(tmpdir(), "turngate-replay-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, "runs.jsonl"), content);
  return join(folder, "runs.jsonl");
}

const replay = (...args) => promisify(execFile)(process.execPath, ["main.mjs", ...args]);

test("agents that rest and now and then jump share a reserve, and hardly overflow", async () => {
  const random = randomFrom(1);
  const queue = shuffled(generateRuns(226, SHAPES.usual, random), random);
  const { turngate, best } = await compare([queue], MACHINES[1]);
  // One short queue flatters the cap, which meets few peaks in it. Promising each turn the worst peak takes over 2.
  expect(turngate.seconds / best.seconds).toBeLessThan(1.7);
  expect(turngate.overflowSeconds).toBeLessThanOrEqual(turngate.seconds / 2000);
});

test("agents whose suites are tools finish in half the time of the best cap", async () => {
  const { turngate, best } = await compare([generateToolRuns(120, randomFrom(1))], MACHINES[1]);
  expect(turngate.seconds).toBeLessThan(best.seconds / 2);
  expect(turngate.overflowSeconds).toBeLessThanOrEqual(20);
});

test("in an hour of a working day typed prompts hardly wait, and nothing overflows", async () => {
  const { waitsMs, overflowSeconds } = await playWorkingDay(LAPTOPS[1], { guard: true }, randomFrom(1), 1);
  expect(waitsMs.length).toBeGreaterThan(50);
  // One meets severe pressure during the user's own build, and waits less than a pacing interval.
  expect([waitsMs.at(-2), overflowSeconds]).toEqual([0, 0]);
  expect(waitsMs.at(-1)).toBeLessThanOrEqual(30_000);
});

test("the command prints a table for each machine, and draws a chart", async () => {
  const file = saved(`${RUN}\n${RUN}\n`);
  const { stdout } = await replay(file, "--chart", `${file}.svg`);
  expect(stdout.match(/turngate|\(best\)|knows the future/g)).toHaveLength(6);
  expect(readFileSync(`${file}.svg`, "utf8")).toContain("<svg");
});

test("a file with a byte order mark, Windows line ends and empty lines reads as a clean one", () => {
  expect(readRuns(saved(`\uFEFF${RUN}\r\n\r\n${RUN}`))).toEqual(readRuns(saved(`${RUN}\n${RUN}\n`)));
});

test.each([
  [`${RUN}\n{"memoryMb": [1, "2"]}`, "line 2: memoryMb must be a list of numbers"],
  [`${RUN}\n\n{"memoryMb": [1`, "line 3:"],
  ["\n", "holds no run"],
])("a bad file is refused with its line and cause", async (content, cause) => {
  await expect(replay(saved(content))).rejects.toMatchObject({ code: 2, stderr: expect.stringContaining(cause) });
});
