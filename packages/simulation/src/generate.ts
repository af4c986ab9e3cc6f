import { createHash } from "node:crypto";
import { BOUNDS, type QuotaSettings, type SettingsPatch, type StoredSpec } from "@turngate/contracts";
import * as fc from "effect/FastCheck";
import { LIMITS } from "./backlog.ts";
import { COMMANDS } from "./commands.ts";
import {
  type Backlog,
  type Command,
  DAY_MS,
  GIB,
  nth,
  type Reading,
  type Rush,
  type Scenario,
  type Step,
  TENANTS,
  THERE,
  THREADS,
  WORKER,
} from "./scenario.ts";

/**
 * The percentage of seeds that use each feature. With all at once, few turns would ever meet at a limit. Each is
 * chosen by a hash of its own, and one that is off draws nothing. So a seed without it is the same as before it existed.
 */
export const FEATURES = {
  cap: 55,
  pacing: 45,
  slots: 55,
  rates: 45,
  pools: 55,
  threads: 50,
  flags: 50,
  trees: 35,
  adaptive: 35,
  workers: 40,
  leases: 40,
  fleet: 20,
  days: 15,
  rush: 3,
  tools: 40,
  cpu: 30,
  stuckIo: 10,
  priorities: 35,
  tenants: 35,
  timeouts: 25,
  edits: 30,
  callers: 20,
  backlog: 2,
  budgets: 12,
};

/** Gives the percentage if the seed uses the feature, and otherwise 0. */
type Uses = (feature: keyof typeof FEATURES, percent?: number) => number;

const DURATIONS_MS = [1, 1000, 10_000, 30_000, 61_000, 130_000];
const TREE_BYTES = [0, GIB / 8, GIB / 2, GIB, 2 * GIB, 3 * GIB, 6 * GIB];
const ADAPTIVE_LIMITS = [
  { min: 1, max: 2 },
  { min: 1, max: 5 },
  { min: 2, max: 4 },
];
const USAGES = [
  {},
  { inputTokens: 50 },
  { outputTokens: 1500 },
  { inputTokens: 200, outputTokens: 100 },
  { inputTokens: 1e12 },
];
const BUDGETS = [
  { tokens: 50, per: "day" },
  { tokens: 350, per: "week" },
  { tokens: 1500, cost: 600, per: "month" },
];
const PRICES = { inputPricePerMillion: 2e6, outputPricePerMillion: 2e6 };
const MOVES = [{ provider: "p" }, { provider: "q" }, { model: "m" }, { provider: "p", model: "m" }];
/** Small turns that each need one thing: the kind that can starve a turn that needs more. */
const SMALL: StoredSpec[] = [
  { memoryBytes: 1 },
  { kind: "request", provider: "p", estimatedTokens: 100 },
  { kind: "request", pools: ["x"] },
  { provider: "q" },
  { pools: ["y:1"] },
];

const SMALL_TOOLS: StoredSpec[] = [
  { kind: "tool", memoryBytes: 1, cpuCores: 0 },
  { kind: "tool", memoryBytes: 2 * GIB },
  { kind: "tool", pools: ["x"] },
];

const PRIORITIES = ["interactive", "interactive", "normal", "background"] as const;

const NONE = fc.constant(undefined);
const of = fc.constantFrom;
const hashOf = (seed: number, name: string): number =>
  createHash("sha1").update(`${seed} ${name}`).digest().readInt32BE();

/** One of the items so many times in a hundred. It shrinks to none. */
function maybe<const Item>(percent: number, items: readonly Item[]): fc.Arbitrary<Item | undefined> {
  return percent === 0 ? NONE : fc.nat(999).map((roll) => (roll < 1000 - 10 * percent ? undefined : nth(items, roll)));
}

function sometimes<Value>(percent: number, arbitrary: fc.Arbitrary<Value>): fc.Arbitrary<Value | undefined> {
  if (percent === 0) return NONE;
  return fc.oneof(
    { withCrossShrink: true },
    { weight: 100 - percent, arbitrary: NONE },
    { weight: percent, arbitrary },
  );
}

const readingOf = (uses: Uses): fc.Arbitrary<Reading> =>
  fc.record({
    signals: fc.record({
      memorySome: maybe(12, [3, 4, 10]).map(orZero),
      memoryFull: maybe(35, [0.5, 1, 3, 5, 20]).map(orZero),
      cgroupMemoryFull: maybe(12, [2, 5, 8, 20]).map(orZero),
      ioFull: uses("stuckIo") ? of(30, 30, 12, 4) : maybe(12, [4, 10, 12, 30]).map(orZero),
      cpu: maybe(uses("cpu", 50) || 25, [75, 85]).map(orZero),
    }),
    availableBytes: of(14, 8, 6, 4, 1).map((count) => count * GIB),
    treeBytes: fc.array(maybe(85, TREE_BYTES), { minLength: 3, maxLength: 3 }),
    treeCores: uses("cpu") ? fc.array(of(0, 0.0625, 0.5, 1, 3), { minLength: 2, maxLength: 2 }) : NONE,
    cores: uses("cpu") ? fc.constant(4) : NONE,
  });

function orZero(value: number | undefined): number {
  return value ?? 0;
}

function settingsOf(uses: Uses): { settings: fc.Arbitrary<SettingsPatch>; patch: fc.Arbitrary<SettingsPatch> } {
  const limits: fc.Arbitrary<QuotaSettings> = fc.record({
    maxConcurrent: maybe(uses("slots", 70) || uses("adaptive", 40), [
      1,
      1,
      2,
      3,
      ...(uses("adaptive") ? ADAPTIVE_LIMITS : []),
    ]),
    requestsPerMinute: maybe(uses("rates", 45), [1, 2, 6]),
    tokensPerMinute: maybe(uses("rates", 45), [600, 1000]),
    burstMs: maybe(uses("rates", 45), [1000, 30_000]),
  });
  const budget = maybe(uses("budgets", 60), BUDGETS);
  const budgeted = <Limits extends object>(limits: fc.Arbitrary<Limits>, prices?: object): fc.Arbitrary<Limits> =>
    uses("budgets") ? fc.tuple(limits, budget).map(([each, drawn]) => ({ ...each, ...prices, budget: drawn })) : limits;
  const tenant = fc.record({
    weight: maybe(60, [1, 2, 4]),
    maxConcurrent: maybe(40, [1, 1, 2]),
    requestsPerMinute: maybe(uses("rates", 30), [1, 6]),
    tokensPerMinute: maybe(uses("rates", 30), [600, 1000]),
    maxWaiting: maybe(15, [1, 2]),
    paused: maybe(30, [true, false, false]),
  });
  const tenants = uses("tenants") ? fc.record({ a: budgeted(tenant), "*": budgeted(tenant) }) : NONE;
  const settings = fc.record({
    maxRunningTurns: maybe(uses("cap"), [1, 2, 2, 3, 4]),
    paceByHostLoad: maybe(uses("pacing") || uses("cpu") || uses("stuckIo") || uses("tools", 50), [true]),
    maxRunningTools: maybe(uses("tools", 55), [1, 1, 2]),
    providers: fc
      .tuple(budgeted(limits, PRICES), limits, budgeted(limits))
      .map(([p, m, q]) => ({ p: { ...p, models: { m } }, q })),
    pools: uses("pools") ? fc.record({ x: limits, "y:*": limits }) : NONE,
    hosts: maybe(uses("fleet", 40), [{ [THERE]: { maxRunningTurns: 1 } }]),
    tenants,
    interactiveSlots: maybe(uses("priorities", 50), [0, 1, 1, 2]),
    stopGraceMs: uses("timeouts") ? of(0, 1000, 10_000) : fc.constant(BOUNDS.durationMs),
  });
  const patch = fc.oneof(
    of<SettingsPatch[]>({ paused: false }, { paused: true }, { paused: true }, { providers: { p: null } }),
    fc.record({ maxRunningTurns: of(null, 1, 2, 4) }),
    fc.tuple(of("p", "q"), limits).map(([name, each]) => ({ providers: { [name]: each } })),
    fc.record({ paceByHostLoad: of(false, true, true), pacing: fc.record({ intervalMs: of(30_000, 5000) }) }),
    fc.record({ memory: fc.record({ forecast: of(true, true, false), rampMs: of(60_000, 1000) }) }),
    fc.record({ memory: fc.record({ defaultTurnBytes: of(null, GIB / 4, 3 * GIB), floorBytes: of(null, 0, GIB) }) }),
    settings,
    ...(uses("cpu") ? [fc.record({ cpu: fc.record({ forecast: fc.boolean() }) })] : []),
    ...(uses("tenants") ? [fc.record({ tenants })] : []),
  );
  return { settings, patch };
}

function specOf(uses: Uses, kind?: "request" | "tool"): fc.Arbitrary<StoredSpec> {
  const isRequest = kind === "request";
  const flag = maybe(uses("flags", 10), [true]);
  const ofTurn = isRequest ? 0 : 1;
  const fields = fc.record({
    threadId: maybe(uses("threads", 60), THREADS),
    pools: maybe(uses("pools", 55), [["x"], ["x"], ["y:1"], ["x", "y:1"], ["y:2"]] as string[][]),
    estimatedTokens: maybe(uses("rates", 60), [0, 100, 400, 600, 900]),
    memoryBytes: maybe(ofTurn * (uses("pacing", uses("trees") ? 20 : 60) || uses("tools", 50)), [
      GIB / 2,
      2 * GIB,
      5 * GIB,
      15 * GIB,
    ]),
    cpuCores: maybe(ofTurn * uses("cpu", 40), [0.5, 2, 4, 8]),
    isCommand: maybe(ofTurn * uses("cpu", 40), [true]),
    profile: maybe(ofTurn * uses("trees", 50), ["build", "p"]),
    host: maybe(uses("fleet", 35), [THERE]),
    leaseMs: maybe(uses("leases", 30), [10_000]),
    held: flag,
    preparing: flag,
    startNow: flag,
    waitTimeoutMs: maybe(uses("flags", 20), DURATIONS_MS),
    priority: maybe(uses("priorities", 60), PRIORITIES),
    tenant: maybe(uses("tenants", 70), TENANTS),
    runTimeoutMs: maybe(uses("timeouts", 35), DURATIONS_MS),
    idleTimeoutMs: maybe(uses("timeouts", 35), DURATIONS_MS),
    stopGraceMs: maybe(uses("timeouts", 30), [0, 30_000]),
  });
  const route = maybe(isRequest ? 90 : kind ? 15 : 65, [
    { provider: "p" },
    { provider: "q" },
    { provider: "p", model: "m" },
  ]);
  const worker = maybe(uses("workers", 50), [{ worker: WORKER }, { worker: WORKER, ifLost: "requeue" }]);
  return fc.tuple(fields, route, worker).map((parts) => Object.assign(kind ? { kind } : {}, ...parts));
}

function commandsOf(uses: Uses, patch: fc.Arbitrary<SettingsPatch>): (name: string) => fc.Arbitrary<Command> {
  const [turn, request, tool] = [specOf(uses), specOf(uses, "request"), specOf(uses, "tool")];
  const finish = fc.record({ usage: maybe(60, USAGES), outcome: maybe(15, ["failed"]) });
  const backoff = fc.record({
    scope: maybe(50, ["turn", "model", "provider"]),
    retryAfterMs: maybe(50, [0, ...DURATIONS_MS]),
    usage: maybe(30, USAGES),
  });
  const bodies: Record<string, object> = {
    submit: { spec: fc.oneof({ weight: 9, arbitrary: turn }, { weight: 1, arbitrary: request }) },
    delegate: { spec: turn },
    request: { spec: request },
    tool: { spec: tool },
    submitTool: { spec: tool },
    call: { spec: fc.oneof(turn, request, request, ...(uses("tools") ? [tool] : [])) },
    finish: { finish },
    backoff: { backoff: fc.tuple(backoff, maybe(35, MOVES)).map(([body, move]) => ({ ...body, ...move })) },
    configure: { patch },
    sample: { reading: readingOf(uses) },
  };
  const choice = fc.nat(59);
  return (name) => fc.record({ name: fc.constant(name), pick: choice, variant: choice, ...bodies[name] });
}

/** Steps that are given, but for what their commands draw. `[name, fields]` overrides those fields. */
function opening(
  command: (name: string) => fc.Arbitrary<Command>,
  ...script: (string | [string, Partial<Command>])[]
): fc.Arbitrary<Step[]> {
  const steps = script.map((line) => {
    const [name, given] = typeof line === "string" ? [line] : line;
    return command(name).map(
      (drawn): Step => ({ kind: "batch", commands: [{ ...drawn, ...given }], afterMs: drawn.variant % 2 }),
    );
  });
  return fc.tuple(...steps);
}

function openingsOf(
  uses: Uses,
  command: (name: string) => fc.Arbitrary<Command>,
): fc.Arbitrary<(Step[] | undefined)[]> {
  const when = (
    percent: number,
    ...script: (string | [string, Partial<Command>])[]
  ): fc.Arbitrary<Step[] | undefined> => (percent === 0 ? NONE : sometimes(percent, opening(command, ...script)));
  const limit = (p: QuotaSettings["maxConcurrent"]): [string, Partial<Command>] => [
    "configure",
    { patch: { providers: { p: { maxConcurrent: p }, q: { maxConcurrent: 1 } } } },
  ];
  const on = (name: string, spec: StoredSpec, id?: string): [string, Partial<Command>] => [name, { spec, id }];
  const call = on("submit", { kind: "request", provider: "p" });
  const job = on("submit", { worker: WORKER, ifLost: "requeue" });
  return fc.tuple(
    when(uses("workers"), "spawn"),
    // A job whose workers keep dying.
    when(
      uses("workers", 20),
      job,
      "acknowledge",
      "register",
      "exit",
      "spawn",
      "sample",
      "spawn",
      "acknowledge",
      "spawn",
    ),
    // A turn that gives its profile a past.
    when(uses("trees", 60), on("submit", { profile: "p", startNow: true }), "register", "sample", "finish"),
    // Turns that hold one provider and ask for the other.
    when(
      uses("slots", 20),
      limit(1),
      on("submit", { provider: "p" }, "P"),
      on("submit", { provider: "q" }, "Q"),
      on("request", { provider: "q" }, "P"),
      "suspend",
      "request",
    ),
    // A request with a child of its own.
    when(uses("pools", 15), "submit", "request", ["delegate", { pick: 1 }]),
    // Enough successes to raise an adaptive limit, and then backoffs among more of them.
    when(
      uses("adaptive", 15),
      limit({ min: 1, max: 5 }),
      call,
      call,
      call,
      call,
      call,
      "finish",
      "finish",
      "backoff",
      "backoff",
    ),
    // A measured turn with measured tools, of which one may be inside another.
    when(uses("tools", 30), "submit", "register", "tool", "register", "tool", "sample", "tool"),
  );
}

function rushOf(uses: Uses): fc.Arbitrary<Rush> {
  const plain: Uses = (feature, percent) =>
    ["pacing", "rates", "pools", "tools", "cpu", "priorities", "tenants"].includes(feature)
      ? uses(feature, percent)
      : 0;
  const slots = fc.record({ maxConcurrent: of(1, 2) });
  return fc.record({
    limits: fc.record({
      maxRunningTurns: of(1, 2, 3),
      maxRunningTools: maybe(uses("tools", 60), [1, 2]),
      providers: fc.record({ p: slots }),
      pools: fc.record({ x: slots }),
    }),
    arrivals: fc.subarray([...SMALL, ...(uses("tools") ? SMALL_TOOLS : [])]),
    latecomers: fc.array(uses("tools") ? fc.oneof(specOf(plain), specOf(plain, "tool")) : specOf(plain), {
      minLength: 1,
      maxLength: 2,
    }),
    hasStuckTurn: fc.boolean(),
    priority: maybe(uses("priorities", 70), PRIORITIES),
    tenant: maybe(uses("tenants", 70), TENANTS),
    elder: sometimes(
      50,
      fc.record({
        does: of("request", "delegate", "backoff", ...(uses("tools") ? (["tool", "tool", "tool"] as const) : [])),
        spec: of<StoredSpec[]>({ provider: "p" }, { pools: ["x"] }, {}),
      }),
    ),
  });
}

const backlogs: fc.Arbitrary<Backlog> = fc.record({
  limit: of(...Object.keys(LIMITS)),
  weights: fc.array(of(1, 2, 4, 7), { minLength: TENANTS.length, maxLength: TENANTS.length }),
  flows: fc.uniqueArray(fc.record({ priority: of(...PRIORITIES), tenant: of(undefined, ...TENANTS) }), {
    minLength: 2,
    maxLength: 4,
    selector: ({ priority, tenant }) => `${priority} ${tenant}`,
  }),
  choices: fc.array(fc.nat(59), { minLength: 7, maxLength: 7 }),
});

/** The scenarios that have the seed's features and commands. */
function scenariosOf(seed: number, without: readonly string[]): fc.Arbitrary<Scenario> {
  const rolls = (name: string, percent: number): boolean => Math.abs(hashOf(seed, name)) % 100 < percent;
  const used = new Set(
    Object.entries(FEATURES).flatMap(([name, percent]) =>
      !without.includes(name) && rolls(name, percent) ? name : [],
    ),
  );
  const uses: Uses = (feature, percent = 100) => (used.has(feature) ? percent : 0);
  const { settings, patch } = settingsOf(uses);
  const command = commandsOf(uses, patch);
  const commands = Object.entries(COMMANDS)
    .filter(([name, [, , feature]]) => (!feature || used.has(feature)) && (name === "submit" || rolls(`${name}s`, 70)))
    .map(([name, [weight]]) => ({ weight, arbitrary: command(name) }));
  // Days are too long to renew through, and would make terms so long that no bound in rounds would hold.
  const passesDays = uses("days") && !uses("leases") && !uses("rush") && !uses("fleet");
  const durations = passesDays ? [...DURATIONS_MS, 7 * DAY_MS, 14 * DAY_MS] : [...DURATIONS_MS, 310_000];
  const batch = fc.record({
    kind: fc.constant("batch" as const),
    commands: fc.array(fc.oneof(...commands), { minLength: 1, maxLength: 4 }),
    fate: maybe(10, ["unpumped", "dropped", "landed"]),
    afterMs: maybe(10, durations),
  });
  const pause = fc.record({
    kind: of(...(["wait", "wait", "wait", "wait", "stall", "stutter", "restart"] as const)),
    ms: of(...durations),
  });
  const step = fc.oneof({ weight: 3, arbitrary: batch }, { weight: 1, arbitrary: pause });
  return fc.record({
    isFleet: fc.constant(used.has("fleet")),
    hasLeases: fc.constant(used.has("leases")),
    hasBudgets: fc.constant(used.has("budgets")),
    settings,
    reading: readingOf(uses),
    openings: openingsOf(uses, command),
    steps: fc.array(step, { maxLength: rolls("long", 2) ? 60 : 14, size: "max" }),
    rush: uses("rush") ? sometimes(99, rushOf(uses)) : NONE,
    server: maybe(uses("tools", 30), [{}, { memoryBytes: 5 * GIB, cpuCores: 2 }]),
    isIoStuck: fc.constant(used.has("stuckIo")),
    backlog: uses("backlog") ? sometimes(99, backlogs) : NONE,
  });
}

const drawing = (seed: number): { seed: number; numRuns: number; unbiased: boolean } => ({
  seed: hashOf(seed, "scenario"),
  numRuns: 1,
  unbiased: true,
});

export function generate(seed: number, without: readonly string[] = []): Scenario {
  return fc.sample(scenariosOf(seed, without), drawing(seed))[0] as Scenario;
}

/** The smallest form of the seed's scenario that still fails. */
export function shrink(seed: number, without: readonly string[], fails: (scenario: Scenario) => boolean): Scenario {
  const property = fc.property(scenariosOf(seed, without), (scenario) => !fails(scenario));
  return fc.check(property, drawing(seed)).counterexample?.[0] ?? generate(seed, without);
}
