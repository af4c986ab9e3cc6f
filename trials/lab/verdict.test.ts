import { expect, test } from "vitest";
import { bestCap, targetsOf } from "./verdict.mjs";
import { ROOM_MIB, WORKLOADS } from "./workloads.mjs";

const unharmed = { kills: 0, lost: 0, stalled: 0, agentsLost: 0, editorLived: true };
const run = (gate, seconds, rest = {}) => ({ gate, seconds, ...unharmed, ...rest });
const others = [
  run("none", 5, { editorLived: false, kills: 1, stalled: 10 }),
  run("cap", 20, { cap: 1 }),
  run("cap", 10, { cap: 2 }),
  run("cap", 8, { cap: 3, lost: 1 }),
];

function missed(workload, rest) {
  const targets = targetsOf({ workload, runs: [run("turngate", 11, rest), ...others] });
  return targets.flatMap(([what, isMet]) => (isMet ? [] : what)).join("; ");
}

test("a cap that does harm is never the best, and no gate is if it does none", () => {
  expect(bestCap({ workload: "builds", runs: others }).cap).toBe(2);
  expect(bestCap({ workload: "builds", runs: [...others, run("none", 9)] }).cap).toBe(8);
});

test.each([
  ["builds", { stalled: 1 }, /^$/],
  ["builds", { stalled: 1.1 }, /^stalled 1.1 s/],
  ["builds", { seconds: 11.5 }, /^1.15 times/],
  ["builds", { lost: 1 }, /^all 12 commands finish$/],
  ["peaks", { agentsLost: 1 }, /^the editor and every agent live$/],
  ["runaway", { lost: 1 }, /^$/],
  ["runaway", { lost: 1, kills: 1 }, /^the kernel kills nothing$/],
  ["runaway", { lost: 1, isCutOff: true }, /^the command is ended$/],
  ["burst", { lost: 1, kills: 1 }, /^$/],
  ["burst", { lost: 1, kills: 2 }, /^the kernel kills at most the command$/],
  ["burst", { lost: 1, kills: 1, serverLost: true }, /^the kernel kills at most the command$/],
  ["burst", { lost: 1, kills: 1, editorLived: false }, /^the editor and every agent live$/],
])("%s with %o misses %s", (workload, rest, expected) => {
  expect(missed(workload, rest)).toMatch(expected);
});

test.each(["peaks", "builds"])("the commands of %s fit alone, and not together", (workload) => {
  const peaks = WORKLOADS[workload].agents.map((commands) => Math.max(...commands.map(({ peakMib }) => peakMib)));
  expect(Math.max(...peaks)).toBeLessThan(ROOM_MIB);
  expect(peaks.reduce((sum, peak) => sum + peak)).toBeGreaterThan(ROOM_MIB);
});
