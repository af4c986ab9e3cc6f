import { expect, it } from "vitest";
import { simulate } from "../testing/simulate.ts";

it("passes three hundred seeds of sessions", { timeout: 120_000 }, async () => {
  expect(await simulate(["--only=sessions", "--seeds=300"])).toEqual({
    code: 0,
    output: expect.stringMatching(/^300 seeds passed: \d{4,} steps, \d{3,} starts/),
  });
});

// Each has its name, the checks that may find it, its file, its line and what that becomes.
it.each([
  ["a live agent's processes are cleaned", "kill", "orders.ts", "record.hasEnded ? (host", "true ? (host"],
  ["a shared process dies with one thread", "kill", "orders.ts", "spared.has(key) ? [] : [kill]", "[kill]"],
  ["an answer ends the subagents' turn", "lost turn", "work.ts", " && work.subagents.length === 0", ""],
  ["an agent's death is not noticed", "leak|deadlock", "reports.ts", "tree?.isAlive === false", "false"],
  ["a forced session is not stored", "reload", "registry.ts", "true;\n  saveSession(state, session);", "true;"],
])("catches that %s", { timeout: 300_000 }, async (_, check, file, line, becomes) => {
  const { output } = await simulate(["--only=sessions", "--seeds=3000"], { file: `sessions/${file}`, line, becomes });
  expect(output).toMatch(new RegExp(`^Seed \\d+ failed the check "(${check})"`));
});
