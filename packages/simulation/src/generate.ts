import type { QuotaSettings, SettingsPatch, StoredSpec } from "@turngate/contracts";
import { COMMANDS, type CommandName } from "./commands.ts";
import { Random } from "./random.ts";
import { type Command, DAY_MS, GIB, type Reading, type Scenario, type Step, THREADS, WORKER } from "./scenario.ts";

const FEATURES = [
  "cap",
  "pacing",
  "slots",
  "rates",
  "pools",
  "threads",
  "workers",
  "flags",
  "trees",
  "adaptive",
] as const;
const DURATIONS_MS = [1, 1000, 10_000, 30_000, 61_000, 130_000];
const AGES_MS = [7 * DAY_MS, 14 * DAY_MS];
const TREE_BYTES = [0, GIB / 8, GIB / 2, GIB, 2 * GIB, 3 * GIB, 6 * GIB];
const BOUNDS = [
  { min: 1, max: 2 },
  { min: 1, max: 5 },
  { min: 2, max: 4 },
];
const USAGES = [{}, { inputTokens: 50 }, { outputTokens: 1500 }, { inputTokens: 200, outputTokens: 100 }];
const MOVES = [{ provider: "p" }, { provider: "q" }, { model: "m" }, { provider: "p", model: "m" }];
const PROFILES = ["build", "p"];

/** Each seed uses some of the features and commands. With all at once, few would ever meet at a limit. */
type Features = ReadonlySet<(typeof FEATURES)[number]>;

function dials(random: Random, uses: Features): QuotaSettings {
  const rates = uses.has("rates") ? 45 : 0;
  return {
    maxConcurrent:
      random.maybe(uses.has("adaptive") ? 40 : 0, BOUNDS) ?? random.maybe(uses.has("slots") ? 70 : 0, [1, 1, 2, 3]),
    requestsPerMinute: random.maybe(rates, [1, 2, 6]),
    tokensPerMinute: random.maybe(rates, [600, 1000]),
    burstMs: random.maybe(rates, [1000, 30_000]),
  };
}

function settings(random: Random, uses: Features): SettingsPatch {
  return {
    maxRunningTurns: random.maybe(uses.has("cap") ? 100 : 0, [1, 2, 2, 3, 4]),
    paceByHostLoad: uses.has("pacing"),
    providers: { p: { ...dials(random, uses), models: { m: dials(random, uses) } }, q: dials(random, uses) },
    pools: uses.has("pools") ? { x: dials(random, uses), "y:*": dials(random, uses) } : undefined,
  };
}

function patch(random: Random, uses: Features): SettingsPatch {
  const changes: (() => SettingsPatch)[] = [
    () => settings(random, uses),
    () => ({ paused: random.chance(60) }),
    () => ({ maxRunningTurns: random.of([null, 1, 2, 4]) }),
    () => ({ providers: { [random.of(["p", "q"])]: random.chance(30) ? null : dials(random, uses) } }),
    () => ({ paceByHostLoad: random.chance(70), pacing: { intervalMs: random.of([5000, 30_000]) } }),
    () => ({ memory: { forecast: random.chance(80), rampMs: random.of([1000, 60_000]) } }),
    () => ({
      memory: { defaultTurnBytes: random.of([null, GIB / 4, 3 * GIB]), floorBytes: random.of([null, 0, GIB]) },
    }),
  ];
  return random.of(changes)();
}

function reading(random: Random): Reading {
  return {
    signals: {
      memorySome: random.maybe(12, [3, 4, 10]) ?? 0,
      memoryFull: random.maybe(35, [0.5, 1, 3, 5, 20]) ?? 0,
      cgroupMemoryFull: random.maybe(12, [2, 5, 8, 20]) ?? 0,
      ioFull: random.maybe(12, [4, 10, 12, 30]) ?? 0,
      cpu: random.maybe(25, [75, 85]) ?? 0,
    },
    availableBytes: random.of([1, 4, 6, 8, 14]) * GIB,
    treeBytes: Array.from({ length: 3 }, () => random.maybe(85, TREE_BYTES) ?? null),
  };
}

function spec(random: Random, uses: Features, name: CommandName): StoredSpec {
  const isRequest = name === "request" || (name === "submit" && random.chance(10));
  const flags = uses.has("flags") ? 10 : 0;
  const declares = uses.has("trees") ? 20 : 60;
  const provider = random.maybe(isRequest ? 90 : 65, ["p", "p", "q"]);
  const worker = random.maybe(uses.has("workers") ? 45 : 0, [WORKER]);
  const all: StoredSpec = {
    kind: isRequest ? "request" : undefined,
    threadId: random.maybe(uses.has("threads") ? 60 : 0, THREADS),
    provider,
    model: random.maybe(provider === "p" ? 35 : 0, ["m"]),
    pools: random.maybe(uses.has("pools") ? 55 : 0, [["x"], ["x"], ["y:1"], ["x", "y:1"], ["y:2"]]),
    estimatedTokens: random.maybe(uses.has("rates") ? 60 : 0, [0, 100, 400, 600, 900]),
    memoryBytes: random.maybe(uses.has("pacing") && !isRequest ? declares : 0, [GIB / 2, 2 * GIB, 5 * GIB, 15 * GIB]),
    profile: random.maybe(uses.has("trees") && !isRequest ? 50 : 0, PROFILES),
    worker,
    ifLost: random.maybe(worker === undefined ? 0 : 50, ["requeue"] as const),
    held: random.maybe(flags, [true]),
    preparing: random.maybe(flags, [true]),
    startNow: random.maybe(flags, [true]),
    waitTimeoutMs: random.maybe(flags * 2, DURATIONS_MS),
  };
  return Object.fromEntries(Object.entries(all).filter(([, value]) => value !== undefined));
}

function command(random: Random, uses: Features, name: CommandName): Command {
  const made: Command = { name, pick: random.below(60), variant: random.below(60) };
  if (name === "submit" || name === "delegate" || name === "request") made.spec = spec(random, uses, name);
  if (name.startsWith("finish")) {
    made.finish = { usage: random.maybe(60, USAGES), outcome: random.maybe(15, ["failed"] as const) };
  }
  if (name === "backoff") {
    made.backoff = {
      scope: random.maybe(50, ["turn", "model", "provider"] as const),
      retryAfterMs: random.maybe(50, [0, ...DURATIONS_MS]),
      usage: random.maybe(30, USAGES),
      ...random.maybe(35, MOVES),
    };
  }
  if (name === "configure") made.patch = patch(random, uses);
  if (name === "sample") made.reading = reading(random);
  return made;
}

/** Registers several turns and samples them, which single commands would seldom do in that order. */
function measurement(random: Random, uses: Features): Command[] {
  return (["register", "register", "register", "sample"] as const).map((name) => command(random, uses, name));
}

/** Turns of one profile that run one after another, to give it a past. */
function history(random: Random, length: number): Step[] {
  const spec = { profile: random.of(PROFILES), startNow: true };
  return Array.from({ length }, (_, at): Step[] => {
    const on = (name: CommandName): Command => ({ name, pick: 0, variant: 0, id: `past${at}` });
    const sample = { ...on("sample"), reading: { ...reading(random), treeBytes: [random.below(4 * 1024) * 2 ** 20] } };
    return [
      { kind: "batch", commands: [{ ...on("submit"), spec }] },
      { kind: "batch", commands: [on("register"), sample, on("finish")], afterMs: 1000 },
    ];
  }).flat();
}

/** Turns that hold one provider and ask for the other, which single commands would seldom bring about. */
function crossing(random: Random, uses: Features): Step[] {
  const on = (name: CommandName, spec: StoredSpec, id?: string): Step => ({
    kind: "batch",
    commands: [{ name, pick: 0, variant: 0, id, spec }],
  });
  const sides = ["p", "q", ...(random.chance(50) ? [random.of(["p", "q"])] : [])];
  const holders = sides.map((provider, at) => on("submit", { provider }, `holder${at}`));
  const requests = sides.flatMap((own, at): Step[] => [
    on("request", { provider: own === "p" ? "q" : "p", preparing: random.maybe(50, [true]) }, `holder${at}`),
    {
      kind: "batch",
      commands: [command(random, uses, random.of(["suspend", "resume", "backoff", "configure"] as const))],
    },
  ]);
  const limit = (): QuotaSettings => ({ maxConcurrent: random.of([1, 1, 2]) });
  const limits = { ...command(random, uses, "configure"), patch: { providers: { p: limit(), q: limit() } } };
  return [{ kind: "batch", commands: [limits] }, ...holders, ...requests];
}

/** Enough successes to raise an adaptive limit, and then backoffs among more of them. */
function surge(random: Random, uses: Features): Step[] {
  const of = (name: CommandName): Command => command(random, uses, name);
  const limits = { ...of("configure"), patch: { providers: { p: { maxConcurrent: random.of(BOUNDS) } } } };
  const calls = Array.from({ length: 6 }, () => ({
    ...of("submit"),
    spec: { kind: "request", provider: "p" } as const,
  }));
  const ends = (["finish", "finish", "backoff", "backoff", "finish"] as const).map(
    (name): Step => ({
      kind: "batch",
      commands: [of(name)],
      afterMs: random.of([0, 1, 1000]),
    }),
  );
  return [{ kind: "batch", commands: [limits, ...calls] }, ...ends];
}

export function generate(seed: number): Scenario {
  const random = new Random(seed);
  const uses = new Set(FEATURES.filter(() => random.chance(55)));
  const names: CommandName[] = [];
  for (const name of Object.keys(COMMANDS) as CommandName[]) {
    const { weight, needsWorkers } = COMMANDS[name];
    const isUsed = needsWorkers ? uses.has("workers") : name === "submit" || random.chance(65);
    for (let copies = isUsed ? weight : 0; copies > 0; copies--) names.push(name);
  }
  const hasArrivals = random.chance(4);
  // Room is kept in spells as long as the wait so far, so after days no bound in rounds would hold.
  const passesDays = uses.has("trees") && !hasArrivals && random.chance(40);
  const duration = (): number => random.of(passesDays && random.chance(50) ? AGES_MS : DURATIONS_MS);
  const step = (): Step => {
    const roll = random.below(100);
    if (roll < 24) return { kind: roll < 18 ? "wait" : roll < 20 ? "sleep" : "restart", ms: duration() };
    const commands = Array.from({ length: random.of([1, 1, 2, 4, 6]) }, () => command(random, uses, random.of(names)));
    if (uses.has("trees") && random.chance(40)) commands.unshift(...measurement(random, uses));
    const fate = random.maybe(9, ["unpumped", "dropped", "landed"] as const);
    return { kind: "batch", commands, fate, afterMs: random.maybe(10, [duration()]) };
  };
  const steps = Array.from({ length: random.chance(2) ? 50 : 4 + random.below(9) }, step);
  if (uses.has("adaptive") && random.chance(15)) steps.unshift(...surge(random, uses));
  if (uses.has("slots") && random.chance(25)) steps.unshift(...crossing(random, uses));
  if (uses.has("trees")) steps.unshift(...history(random, random.chance(2) ? 36 : random.below(3)));
  if (uses.has("workers")) steps.unshift({ kind: "batch", commands: [command(random, uses, "attach")] });
  return { settings: settings(random, uses), reading: reading(random), steps, hasArrivals };
}
