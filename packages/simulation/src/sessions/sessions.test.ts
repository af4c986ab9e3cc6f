import { expect, it } from "vitest";
import { simulate } from "../testing/simulate.ts";
import { runSessions } from "./run.ts";

it("passes three hundred seeds of sessions", { timeout: 120_000 }, async () => {
  expect(await simulate(["--only=sessions", "--seeds=300"])).toEqual({
    code: 0,
    output: expect.stringMatching(/^300 seeds passed: \d{4,} steps, \d{3,} starts/),
  });
});

it.each([
  1027, 1317, 2558, 100_703, 201_105, 300_830, 2_008_660, 2_010_937, 2_016_266, 3_011_329, 4_005_710, 4_017_901,
  4_020_485, 9_200_786, 10_212_298, 10_215_621, 10_331_685,
])("passes seed %i of sessions, which reaches a rare state", (seed) => {
  expect(runSessions(seed).violation).toBeUndefined();
});

// Each has its name, the checks that may find it, its file, its line and what that becomes.
it.each([
  ["a live agent's processes are cleaned", "kill", "host-orders.ts", "record.hasEnded ? (host", "true ? (host"],
  ["a shared process dies with one thread", "kill", "host-orders.ts", "spared.has(key) ? [] : [kill]", "[kill]"],
  ["an answer ends the subagents' turn", "lost turn", "sessions/work.ts", " && work.subagents.length === 0", ""],
  ["an agent's death is not noticed", "leak|deadlock", "sessions/reports.ts", "tree?.isAlive === false", "false"],
  [
    "a forced session is not stored",
    "reload",
    "state/session-registry.ts",
    "true;\n  saveSession(state, session);",
    "true;",
  ],
])("catches that %s", { timeout: 300_000 }, async (_, check, file, line, becomes) => {
  const { output } = await simulate(["--only=sessions", "--seeds=3000"], { file, line, becomes });
  expect(output).toMatch(new RegExp(`^Seed \\d+ failed the check "(${check})"`));
});

// These also have a seed that finds them, from which the search goes on.
it.each([
  [
    "an agent is paused",
    12,
    "pause",
    "guard.ts",
    "commands: living.filter(({ sighting }) => sighting.isCommand)",
    "commands: living",
  ],
  ["a helper is taken for a command", 67, "pause|runaway", "sightings.ts", "owner, !tree.isAlive)", "owner, true)"],
  [
    "an order names another process",
    2,
    "stranger",
    "sightings.ts",
    "branch: identityOf(branch)",
    'branch: { ...branch, startTime: "0" }',
  ],
  [
    "a pause has no bound",
    48,
    "long pause",
    "guard.ts",
    "maxPauseMs: host.settings.memory.maxPauseMs",
    "maxPauseMs: Infinity",
  ],
  ["a pause outlasts failed listings", 1086, "long pause", "guard.ts", "else resumeOverdue(state, host);", ""],
  [
    "the guard does not look again before it ends more",
    75,
    "one at a time",
    "guard.ts",
    "const ENDING_MS = 1000",
    "const ENDING_MS = 0",
  ],
  [
    "an agent is killed beside a larger program",
    103,
    "runaway",
    "decide.ts",
    "largest.bytes > largestUnownedBytes && ",
    "",
  ],
  ["an agent is killed beside a larger command that is stopping", 743, "runaway", "guard.ts", "...leavingBytes, ", ""],
  [
    "an ended tool does not say why",
    182,
    "end reason",
    "guard.ts",
    "force(state, turn, { reason })",
    "force(state, turn)",
  ],
  [
    "flickering memory holds the queue",
    431,
    "deadlock",
    "guard.ts",
    "own.lowest.atMs < FALLING_MS",
    "own.fellAtMs < FALLING_MS",
  ],
])("catches that %s", { timeout: 300_000 }, async (_, seed, check, file, line, becomes) => {
  const args = ["--only=sessions", `--seed=${seed}`, "--seeds=3000"];
  const { output } = await simulate(args, { file: `guard/${file}`, line, becomes });
  expect(output).toMatch(new RegExp(`^Seed \\d+ failed the check "(${check})"`));
});
