import { expect, it } from "vitest";
import { simulate } from "./testing/simulate.ts";

const FAULTS = [
  [
    "the cap admits one too many",
    "hard limit|reference",
    "limits/capacity.ts",
    "host.slots + kept < cap",
    "host.slots + kept <= cap",
  ],
  [
    "a quota admits one too many",
    "hard limit|bookkeeping",
    "limits/concurrency.ts",
    "used + kept < limit",
    "used + kept <= limit",
  ],
  [
    "a busy thread starts another turn",
    "thread order|bookkeeping",
    "thread.ts",
    "if (this.occupant !== null) return this.occupant;",
    "",
  ],
  ["a child does not get its parent's age", "age", "commands/submit.ts", "parent?.age ?? seq", "seq"],
  [
    "a freed quota slot wakes nobody",
    "reference|bookkeeping",
    "indexes.ts",
    "quota.holders.delete(turn);\n    state.line.wake(quota.waitlist);",
    "quota.holders.delete(turn);",
  ],
  ["a refill sets no deadline", "deadline|deadlock", "limits/rates.ts", "orSpellEnd(refilledAtMs, claim)", "Infinity"],
  ["a start is not charged", "bookkeeping|hard limit", "charges.ts", "spendOn(state, quota, 1, tokens);", ""],
  ["an acknowledgement is not stored", "reload", "commands/workers.ts", "state.journal.store(turn);", ""],
  ["a new turn is not stored", "lost turn|crash", "journal.ts", "this.added.add(turn);", ""],
  [
    "small turns pass a large estimate",
    "reference|bookkeeping|deadline",
    "limits/rates.ts",
    "byPriority(older, turn) < 0",
    "false",
  ],
  ["memory in use is promised too", "forecast|reference", "forecast.ts", " - tree.bytes", ""],
  [
    "a running turn's peak is not heard",
    "forecast|reference",
    "forecast.ts",
    "host.livePeaks.clear();",
    "host.livePeaks.set = () => host.livePeaks;",
  ],
  ["a turn cut short lowers the forecast", "learning", "lifecycle.ts", 'outcome === "completed"', "true"],
  ["peaks never fade", "learning|forecast|reference|deadline", "profiles.ts", "14 * 86_400_000", "Infinity"],
  ["profiles are not loaded", "reload|forecast|learning", "load.ts", "key.startsWith(PROFILE_ENTRY)", "false"],
  [
    "an unreadable sensor holds turns for ever",
    "reference|bookkeeping",
    "monitor.ts",
    "MISSES_TO_UNKNOWN = 6",
    "MISSES_TO_UNKNOWN = Infinity",
  ],
  ["a refund keeps the request", "bookkeeping", "charges.ts", "-1, -charge.tokens", "0, -charge.tokens"],
  ["usage is charged on top of the estimate", "bookkeeping", "charges.ts", "used - charged", "used"],
  [
    "two probes follow a cooldown",
    "hard limit|deadline",
    "limits/cooldown.ts",
    "const allowance = 2",
    "const allowance = 2 * 2",
  ],
  ["a backoff does not halve the limit", "bookkeeping", "adaptive.ts", "Math.floor(limit / 2)", "limit"],
  ["crossed requests are let in", "deadlock", "deadlock.ts", "if (locked === undefined) return;", "return;"],
];

it.each(FAULTS)("catches that %s", { timeout: 120_000 }, async (_fault, check, file, line, becomes) => {
  const { code, output } = await simulate(["--seeds", "3000"], { file, line, becomes });
  expect(output).toMatch(new RegExp(`^Seed \\d+ failed the check "(${check})"`));
  expect(code).toBe(1);
});

it("prints a short scenario, and a seed that fails the same way again", async () => {
  const fault = { file: "limits/concurrency.ts", line: "used + kept < limit", becomes: "true" };
  const { output } = await simulate([], fault);
  expect(output.match(/^ {2}submit /gm)?.length).toBeLessThanOrEqual(4);
  expect((await simulate(["--seed", output.match(/--seed (\d+)$/)[1]], fault)).output).toBe(output);
});

it("refuses to plant a fault on a line that is gone", async () => {
  await expect(simulate([], { file: "pump.ts", line: "no such line", becomes: "" })).rejects.toThrow("exactly once");
});
