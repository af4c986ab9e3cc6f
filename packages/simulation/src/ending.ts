import { PRIORITIES } from "@turngate/contracts";
import { shareOut } from "./backlog.ts";
import type { Callers } from "./callers.ts";
import { apply } from "./commands.ts";
import { MAX_PASSES, PRIORITY_WEIGHTS } from "./model/passes.ts";
import { isRunning, type Row } from "./model/rows.ts";
import { locksToolOut } from "./model/waits.ts";
import type { World } from "./model/world.ts";
import { DAY_MS, nth, type Reading, type Rush, type Scenario, SERVER, Violation } from "./scenario.ts";

const ROUND_MS = 20_000;
const ROUNDS_PER_TURN = 200;
const RAMP_MS = 60_000;
const ELDER = "elder";
const STUCK = { provider: "stuck" };

/** Whether the turn, or one that it waits for, is suspended by hand. That may be on a turn which needs its parent's slot. */
const waitsAside = (rows: readonly Row[], row: Row): boolean =>
  row.progress.suspensions !== undefined || rows.some((each) => each.parent === row && waitsAside(rows, each));

/** A holder stops when asked to. Otherwise it finishes once it runs and its requests have ended. */
function canFinish(world: World, row: Row): boolean {
  const { rows } = world;
  if (row.progress.stop) return true;
  // The scheduler cannot know that a tool never ends, so a circle of waits that its end would open is no deadlock.
  if (row.id === SERVER) return rows.length === 1 || locksToolOut(world, row);
  return isRunning(row) && rows.every((each) => each.parent !== row || waitsAside(rows, each));
}

/** Lifts whatever may rightly hold a turn for ever. Every limit, and a shortage of memory, stays. */
function release(callers: Callers, { server, isIoStuck, hasBudgets, rush }: Scenario): void {
  const { world } = callers.service;
  callers.downHosts.clear();
  // A budget opens by itself, but a month is more rounds than a rush may take.
  const unbudgeted = (all: object): Record<string, { budget: null }> =>
    Object.fromEntries(Object.keys(all).map((name) => [name, { budget: null }]));
  const { providers, tenants } = world.settings;
  if (hasBudgets && rush)
    apply(callers, { name: "configure", patch: { providers: unbudgeted(providers), tenants: unbudgeted(tenants) } });
  apply(callers, { name: "configure", patch: { paused: false } });
  for (const name of Object.keys(world.settings.tenants))
    apply(callers, { name: "configure", patch: { tenants: { [name]: { paused: false, maxWaiting: null } } } });
  for (const [pick, { name }] of world.hosts.entries()) {
    const reading = callers.readings.get(name) as Reading;
    const signals = {
      ...reading.signals,
      memoryFull: Math.min(3, reading.signals.memoryFull),
      cgroupMemoryFull: 0,
      ioFull: isIoStuck ? 30 : 0,
    };
    apply(callers, { name: "sample", pick, reading: { ...reading, signals } });
    if (world.holders.instances.size > 0 || world.rows.some(({ spec }) => spec.worker))
      apply(callers, { name: "spawn", pick });
  }
  const other = world.holders.instances.get("two");
  if (other && !world.isFleet) callers.detach(other);
  for (const { id, progress } of world.rows) {
    world.holders.of(id).habit = "waits";
    if (progress.held) apply(callers, { name: "unhold", id });
    if (progress.preparing) apply(callers, { name: "ready", id });
  }
  if (server === undefined) return;
  apply(callers, { name: "submit", id: SERVER, spec: { ...server, kind: "tool", startNow: true } });
  leaveServerItsSlot(callers);
}

/** A settled tool rightly keeps its place under the cap. */
function leaveServerItsSlot(callers: Callers): void {
  const {
    settings: { maxRunningTools: cap },
    rows,
  } = callers.service.world;
  if (cap && rows.some(({ id }) => id === SERVER))
    apply(callers, { name: "configure", patch: { maxRunningTools: cap + 1 } });
}

/** Only a sample can show that a tool has settled. */
function sampleTools(callers: Callers): boolean {
  const hasTools = callers.service.world.rows.some((row) => row.isTool && !row.isWaiting);
  if (hasTools) callers.batch(() => apply(callers, { name: "sample" }));
  return hasTools;
}

/** A well-behaved holder resumes once the turn that it waits on has ended, and no sooner. */
function resumptions({ service }: Callers): { name: string; id: string; variant: number }[] {
  return service.world.rows.flatMap(({ id, progress }) => {
    const variant = (progress.suspensions ?? []).findIndex(([, on]) => !service.scheduler.turns.has(on ?? ""));
    return variant < 0 ? [] : [{ name: "resume", id, variant }];
  });
}

function stuck({ service: { scheduler } }: Callers, rows: readonly Row[]): string {
  return rows.map((row) => `${row.id} (${scheduler.view(row).waitingOn?.message ?? "running"})`).join(", ");
}

function beginRush(callers: Callers, { limits, hasStuckTurn, elder }: Rush): void {
  const { world, scheduler } = callers.service;
  apply(callers, { name: "configure", patch: limits });
  leaveServerItsSlot(callers);
  if (hasStuckTurn) {
    scheduler.apply("setCooldown", { ...STUCK, durationMs: 1000 * DAY_MS });
    world.ledger.setCooldown({ ...STUCK, durationMs: 1000 * DAY_MS });
    apply(callers, { name: "submit", id: "stuck", spec: STUCK });
  }
  if (elder?.does === "backoff") apply(callers, { name: "submit", id: ELDER, spec: elder.spec });
  else if (elder) {
    // A parent that lasts may rightly keep one slot, and its memory and cores, for ever.
    const { maxRunningTurns: cap, interactiveSlots } = world.settings;
    apply(callers, {
      name: "configure",
      patch: {
        maxRunningTurns: cap && Math.max(cap, interactiveSlots + 1) + 1,
        memory: { forecast: false },
        cpu: { forecast: false },
      },
    });
    apply(callers, { name: "submit", id: ELDER, spec: { startNow: true } });
  }
}

/** One turn finishes each round, so that no two limits come free together, and later arrivals take whatever does. */
function outlast(callers: Callers, rush: Rush): void {
  const { world } = callers.service;
  const { latecomers, priority, tenant } = rush;
  const arrivals = rush.arrivals.map((spec) => ({ ...spec, priority, tenant }));
  // A request's child may need the very slot that an elder keeps, while its own ancestor has the other.
  const elder = world.rows.some(({ parent }) => parent?.takesHost === false) ? undefined : rush.elder;
  const old = new Set([...world.rows.map(({ id }) => id), ...latecomers.map((_, at) => `late${at}`)]);
  old.delete(SERVER);
  callers.batch(() => beginRush(callers, { ...rush, elder }));
  for (let round = 0; ; round++) {
    const { rows } = world;
    const left = rows.filter(({ id }) => old.has(id));
    if (round > 1 && left.length === 0) return;
    // A lower priority is passed only as its turn comes, which is once in a round of the priorities.
    const weightOf = (level: number): number => nth(PRIORITY_WEIGHTS, level);
    const ofArrivals = weightOf(PRIORITIES.indexOf(priority ?? "normal"));
    const startsBetween = Math.max(0, ...left.map(({ level }) => Math.floor(ofArrivals / weightOf(level))));
    if (
      round >
      (ROUNDS_PER_TURN + 2 * MAX_PASSES * (startsBetween > 1 ? startsBetween : 0)) * (old.size + arrivals.length)
    )
      throw new Violation("starvation", `passed over: ${stuck(callers, left)}`);
    const [longest] = rows
      .filter((row) => canFinish(world, row) && (row.id !== ELDER || elder?.does === "backoff"))
      .sort((a, b) => (a.progress.startedAtMs ?? 0) - (b.progress.startedAtMs ?? 0));
    callers.batch(() => {
      for (const command of resumptions(callers)) apply(callers, command);
      const name = longest?.id === ELDER ? "backoff" : "finish";
      if (longest) apply(callers, { name, id: longest.id, backoff: { scope: "turn", retryAfterMs: 0 } });
      for (let open = world.rows.filter(({ parent }) => parent?.id === ELDER).length; open < 3; open++) {
        if (elder && elder.does !== "backoff") apply(callers, { name: elder.does, id: ELDER, spec: elder.spec });
      }
      for (const [at, spec] of arrivals.entries()) {
        const isWanted = rows.filter(({ id }) => id.startsWith(`young${at}-`)).length < 3;
        if (isWanted) apply(callers, { name: "submit", spec, id: `young${at}-${round}` });
      }
      for (const [at, spec] of round === 1 ? latecomers.entries() : [])
        apply(callers, { name: "submit", spec, id: `late${at}` });
    });
    callers.wait(ROUND_MS);
    sampleTools(callers);
  }
}

function drain(callers: Callers): void {
  const { service } = callers;
  const { world } = service;
  for (let [rounds, quiet] = [ROUNDS_PER_TURN * world.rows.length, 0]; world.rows.length > 0; rounds--) {
    const { rows } = world;
    const finishes = rows.filter((row) => canFinish(world, row)).map(({ id }) => ({ name: "finish", id }));
    const commands = [...resumptions(callers), ...finishes];
    const idleMs = service.scheduler.nextDeadlineMs - service.time.nowMs;
    // The service pumps every second, and deadlocks are broken then, one at a time.
    quiet = commands.length > 0 || idleMs < 100 * DAY_MS ? 0 : quiet + 1;
    if (rounds === 0 || quiet > rows.length + 2) throw new Violation("deadlock", `stuck: ${stuck(callers, rows)}`);
    if (commands.length > 0) callers.batch(() => commands.map((command) => apply(callers, command)));
    // A budget may take a month to open, which is too many ramps.
    else if (sampleTools(callers))
      callers.wait(world.payments.length > 0 && quiet === 0 ? Math.max(RAMP_MS + 1, idleMs) : RAMP_MS + 1);
    else callers.wait(quiet > 0 || rounds % 2 === 0 ? 1000 : idleMs);
  }
}

/** Every turn that a scenario leaves behind must get to its end. */
export function runToEnd(callers: Callers, scenario: Scenario): void {
  const { rush } = scenario;
  callers.service.note("== from here on, holders behave");
  callers.service.checksReload = false;
  callers.batch(() => release(callers, scenario));
  if (rush) outlast(callers, rush);
  if (rush?.hasStuckTurn) callers.batch(() => apply(callers, { name: "cancel", id: "stuck" }));
  drain(callers);
  if (scenario.backlog === undefined) return;
  shareOut(callers, scenario.backlog);
  drain(callers);
}
