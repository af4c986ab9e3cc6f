import { expect, it } from "vitest";
import { LATER_FEATURES, simulate } from "./testing/simulate.ts";

// Each has its name, a seed that finds it, the checks that may, its file, its line and what that becomes.
// The search goes on from that seed, so a change to the scenarios only makes the test slower.
const FAULTS = [
  [
    "the cap admits one too many",
    3,
    "hard limit|order",
    "limits/capacity.ts",
    "used + kept < cap",
    "used + kept <= cap",
  ],
  [
    "a quota admits one too many",
    6,
    "hard limit|order",
    "limits/concurrency.ts",
    "kept.slots < limit",
    "kept.slots <= limit",
  ],
  [
    "a busy thread starts another turn",
    13,
    "thread order",
    "state/model.ts",
    "if (this.occupant !== null) return this.occupant;",
    "",
  ],
  [
    "a child does not get its parent's age",
    3,
    "order",
    "commands/submit.ts",
    "parent?.age ?? state.nextSeq",
    "state.nextSeq",
  ],
  ["the youngest goes first", 1, "order", "order/rank.ts", "a.age - b.age", "b.age - a.age"],
  [
    "a freed quota slot wakes nobody",
    13,
    "idle|order",
    "turns/indexes.ts",
    "if (quota.holders.delete(turn)) state.lanes.wake(quota.waitlist);",
    "quota.holders.delete(turn);",
  ],
  [
    "a refill sets no deadline",
    6,
    "deadline|deadlock|idle",
    "limits/rates.ts",
    "reachesLevelAtMs(bucket, needed)",
    "Infinity",
  ],
  ["a start is not charged", 1, "ledger|hard limit", "quotas/charges.ts", "spendOn(state, quota, 1, tokens);", ""],
  [
    "an acknowledgement is not stored",
    49,
    "reload",
    "holders/workers.ts",
    "state.journal.store(turn);\n  noteTold",
    "noteTold",
  ],
  ["a new turn is not stored", 1, "lost turn|crash", "state/journal.ts", "this.added.add(turn);", ""],
  ["small turns pass a large estimate", 196, "order", "limits/rates.ts", "sum + needOf(each)", "sum"],
  ["a start is promised no memory", 1, "forecast|reload", "hosts/forecast.ts", "isUnseen ? expected : 0", "0"],
  ["profiles are not loaded", 10, "reload", "load.ts", "setProfile(state, key, value as UsageSample[]);", ""],
  [
    "an unreadable sensor holds turns for ever",
    3,
    "forecast|idle|order|reservation",
    "state/monitor.ts",
    "UNKNOWN = 6",
    "UNKNOWN = Infinity",
  ],
  ["a silent host takes turns", 163, "hard limit|reservation", "limits/silence.ts", "3500", "1e9"],
  ["a refund keeps the request", 9, "ledger|idle", "quotas/charges.ts", "-1, -charge.tokens", "0, -charge.tokens"],
  ["debt has no bound", 42, "ledger", "collections/bucket.ts", "MINUTES = 10", "MINUTES = 1e12"],
  ["two probes follow a cooldown", 53, "hard limit", "limits/cooldown.ts", "allowance = 2", "allowance = 2 * 2"],
  ["a backoff does not halve the limit", 47, "ledger", "quotas/adaptive.ts", "Math.floor(limit / 2)", "limit"],
  ["crossed requests are let in", 58, "deadlock", "limits/deadlock.ts", "if (locked === undefined) return;", "return;"],
  [
    "a request is refused for its parent's own slot",
    9,
    "refusal",
    "limits/deadlock.ts",
    " || scopes.includes(scope)",
    "",
  ],
  ["a reservation never lapses", 41, "deadline|idle", "scheduler.ts", "lapseReservations(state);", ""],
  ["a failed commit costs live holders their leases", 3, "live holder", "load.ts", ", seenAtMs: nowMs", ""],
  [
    "a worker's turn is requeued while its process lives",
    137,
    "worked twice",
    "holders/workers.ts",
    " || processLivesUntilMs(state, turn) > nowMs",
    "",
  ],
  [
    "a turn that kills its workers is retried for ever",
    78,
    "attempts",
    "holders/lapses.ts",
    "attempt - excusedAttempts < maxAttempts",
    "true",
  ],
  [
    "each stall renews every lease",
    124,
    "dead holder",
    "holders/lapses.ts",
    "Math.min(atMs, presence.wokeAtMs) + Math.min(leaseMs, UNNOTICED_STALL_MS)",
    "presence.wokeAtMs + leaseMs",
  ],
  [
    "the tool cap admits one too many",
    1,
    "hard limit",
    "limits/capacity.ts",
    "holders.size + slots < cap",
    "holders.size + slots <= cap",
  ],
  ["a new turn takes the room of a waiting tool", 10, "order", "line/kept.ts", ': a.kind === "tool";', ": false;"],
  [
    "a tool that is too large never starts",
    1,
    "idle|order",
    "limits/room.ts",
    "isFirstTool(state, host, kept)",
    "false",
  ],
  ["tools start freely at severe pressure", 30, "hard limit", "line/verdict.ts", "  toolPacing,\n", ""],
  [
    "a settled tool stays at work",
    10,
    "idle|order",
    "hosts/measurement.ts",
    "host.monitor.reportedAtMs > activeAtMs + host.settings.memory.rampMs",
    "false",
  ],
  [
    "a tool stays nested when the tool around it has ended",
    9,
    "hard limit",
    "turns/lifecycle.ts",
    "renest(state, dependent, wasHeld, turn.isInteractive && !dependent.isInteractive);",
    "",
  ],
  [
    "turns ignore the CPU",
    10,
    "hard limit|order",
    "line/verdict.ts",
    "  pacing,\n  room(MEMORY),\n  room(CPU),",
    "pacing, room(MEMORY),",
  ],
  ["cores in use count as free", 10, "forecast", "hosts/resources.ts", " - usedByTurns", ""],
  ["measured work makes the CPU busy", 38, "idle|order", "state/monitor.ts", "signal.value - excused", "signal.value"],
  ["the reserve is not kept", 105, "forecast", "hosts/forecast.ts", "Math.max(supply.floor, reserve)", "supply.floor"],
  ["no room is left for tools", 9, "forecast", "hosts/forecast.ts", "reserve) - forTools", "reserve)"],
  [
    "stuck I/O stops a host for good",
    23,
    "deadlock|deadline|idle|order",
    "limits/pacing.ts",
    "!monitor.isOnlyIoSevere",
    "true",
  ],
  [
    "severe memory pressure passes for stuck I/O",
    68,
    "hard limit",
    "limits/pacing.ts",
    "if (!monitor.isOnlyIoSevere) return Infinity;",
    "",
  ],
];

const LATER_FAULTS = [
  ["a spent budget holds nothing", 79, "hard limit", "line/verdict.ts", "[budget, cooldown,", "[cooldown,"],
  ["spend is not stored", 152, "reload|hard limit", "quotas/budgets.ts", "  saveQuota(state, quota);", ""],
  [
    "a tenant's weight is ignored",
    87,
    "shares|position",
    "line/lines.ts",
    "weight = state.weightOf(lane.tenant)",
    "weight = 1",
  ],
  [
    "an interactive turn is passed twice",
    96,
    "interactive|shares",
    "order/fair-line.ts",
    "this.priorities.count(level,",
    "if (level === 0) this.priorities.count(level,",
  ],
  [
    "positions ignore the limit's counts",
    19,
    "position",
    "state/positions.ts",
    "this.line.tenantsAt(level).standingOf",
    "UNCOUNTED.tenantsAt(level).standingOf",
  ],
  [
    "an overdue turn reserves nothing",
    41,
    "passes|starvation|shares",
    "line/pump.ts",
    "if (turn.overdue) reserve(state, turn);",
    "",
  ],
  [
    "an old turn's requests go first for ever",
    62,
    "passes|starvation",
    "line/choice.ts",
    "take(line.arrivedBefore(lane), LOOKAHEAD)",
    "[]",
  ],
  ["any turn takes an interactive slot", 190, "hard limit|order", "line/verdict.ts", "  generalCapacity,\n", ""],
  [
    "time suspended counts as run",
    249,
    "timeout",
    "clocks/timeouts.ts",
    'state === "running" ? awakeMs',
    'state !== "waiting" ? awakeMs',
  ],
  [
    "a turn that timed out completes",
    1,
    "end reason",
    "turns/lifecycle.ts",
    "hasPassedLimit(turn.progress) || turn",
    "turn",
  ],
  ["a prompt is paced", 61, "idle|order", "line/verdict.ts", "capacity, promptRoom]", "capacity, pacing, promptRoom]"],
  ["a prompt never waits", 1, "hard limit|order", "line/verdict.ts", "capacity, promptRoom]", "capacity]"],
  [
    "prompts that fit put off one that does not",
    289,
    "idle|deadline|order",
    "turns/lifecycle.ts",
    " || (isPrompt && !goesAhead)",
    "",
  ],
  ["a suspension is no wait", 4, "waits", "turns/indexes.ts", 'isSuspended ? "delegated" : null', "null"],
  ["a moved turn keeps its age", 103, "edit", "commands/edits.ts", "progress.age = placeOf(each)", "void 0"],
];

it.each([...FAULTS, ...LATER_FAULTS])(
  "catches that %s",
  { timeout: 300_000 },
  async (fault, seed, check, file, line, becomes) => {
    const without = FAULTS.some(([name]) => name === fault) ? [`--without=${LATER_FEATURES}`] : [];
    const { code, output } = await simulate(
      [`--seed=${seed}`, "--seeds=3000", "--no-shrink", "--only=queue", ...without],
      {
        file,
        line,
        becomes,
      },
    );
    expect(output).toMatch(new RegExp(`^Seed \\d+ failed the check "(${check})"`));
    expect(code).toBe(1);
  },
);

it("prints a short scenario, and a seed that fails the same way again", { timeout: 120_000 }, async () => {
  const fault = { file: "limits/concurrency.ts", line: "used + kept.slots < limit", becomes: "true" };
  const { output } = await simulate(["--only=queue", `--without=rush,workers,leases,trees,${LATER_FEATURES}`], fault);
  expect(output.match(/^ {2}submit /gm)?.length).toBeLessThanOrEqual(4);
  expect((await simulate(output.match(/--seed .*$/)[0].split(" "), fault)).output).toBe(output);
});

it("refuses to plant a fault on a line that is gone", async () => {
  await expect(simulate([], { file: "order/rank.ts", line: "no such line", becomes: "" })).rejects.toThrow(
    "exactly once",
  );
});
