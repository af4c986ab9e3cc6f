import type { LiveTurn } from "@turngate/scheduler";
import { describeSessions } from "../inspect.ts";
import type { Result } from "../run.ts";
import { DAY_MS, HERE, Violation } from "../scenario.ts";
import { startAgent, startProgram, startRun } from "./actors.ts";
import { hoard, makeMemoryTrouble } from "./appetites.ts";
import { deliver } from "./hooks.ts";
import { carryOut } from "./orders.ts";
import { type Sample, World } from "./world.ts";

const TROUBLED_TICKS = 25;
/** Longer than every wait that ends by itself. The longest is a silent agent's, which lends its slot within ten minutes. */
const STILL_MS = 13 * 60_000;
/** While nothing moves, time passes in steps that a holder's lease outlasts. */
const LONG_TICK_MS = 12_000;

/** While something grows, memory is read this often between samples. */
const LOOK_MS = 250;
const SILENCE_MS = 5 * 60_000;

function observe(world: World, { report, listing }: Sample): void {
  const { service } = world;
  const unstopped = [...service.scheduler.turns.values()].filter((turn) => turn.isStarted && !turn.progress.stop);
  world.unstopped = new Set(unstopped.map(({ id }) => id));
  world.listing = listing ?? world.listing;
  service.call((scheduler) => scheduler.apply("observe", report));
  carryOut(world, service.scheduler.ordersFor(HERE));
}

/** A cancelled turn is forced once its grace is over, so either may cost it its processes. */
function stop(world: World, turn: LiveTurn | undefined, how: "cancel" | "forceStop"): void {
  const owner = world.ownerOfTurn.get(turn?.id ?? "");
  if (turn === undefined || owner === undefined) return;
  world.note("the operator calls", how, "on", turn.id);
  owner.upsets++;
  owner[turn.kind === "tool" && owner.threadId !== undefined ? "hasForcedTool" : "isForced"] = true;
  world.service.call((scheduler) => {
    const live = world.live(turn.id);
    if (live !== undefined) scheduler.applyTo(live, how, {});
  });
}

function forceStop(world: World): void {
  const { dice, service, table } = world;
  const owners = table.all.flatMap((process) => process.owners);
  const threadId = dice.chance(50) ? dice.pick(owners)?.threadId : undefined;
  if (threadId !== undefined) {
    world.note("the operator force-stops", threadId);
    for (const owner of owners) if (owner.threadId === threadId) owner.isForced = true;
    service.call((scheduler) => scheduler.apply("forceStopThread", { threadId }));
    return;
  }
  stop(world, dice.pick([...service.scheduler.turns.values()].filter(({ isStarted }) => isStarted)), "forceStop");
}

function stopPaused(world: World): void {
  const { dice, service } = world;
  const paused = [...service.scheduler.turns.values()].filter((turn) => service.scheduler.view(turn).paused);
  stop(world, dice.pick(paused), dice.pick(["cancel", "forceStop"]));
}

/** The operator names every pid there is. Only what a dead process left may go. */
function clean(world: World): void {
  const { all } = world.table;
  world.note("the operator cleans");
  for (const process of all) process.isCleaned ||= process.origin?.isAlive === false;
  world.service.call((scheduler) => scheduler.apply("clean", { pids: all.map(({ identity }) => identity.pid) }));
}

function makeTrouble(world: World): void {
  const { dice, service, table } = world;
  if (world.strikes("deaths") && table.living.length > 0) {
    world.exit(dice.pick(table.living));
    world.spawn("stranger");
  }
  if (world.strikes("forcedStops")) forceStop(world);
  makeMemoryTrouble(world);
  if (world.strikes("failedListings")) world.blindUntilMs = table.nowMs + dice.pick([1500, 5000, 45_000]);
  if (world.strikes("switches")) {
    const { settings } = service;
    world.note("the guard is switched", settings.memory.guard ? "off" : "on");
    service.configure({ ...settings, memory: { ...settings.memory, guard: !settings.memory.guard } });
  }
  if (world.strikes("cleaning")) clean(world);
  if (world.strikes("clockSteps"))
    service.time = { ...service.time, wallMs: service.time.wallMs + dice.pick([-DAY_MS, -5000, DAY_MS]) };
  if (world.strikes("sleep")) {
    world.note("the machine sleeps");
    world.pass(dice.pick([5000, 600_000, DAY_MS]), true);
  }
  if (world.strikes("restarts")) {
    world.note("the service restarts");
    // The watchdog lets every paused process go on.
    for (const process of table.all) process.pausedMs = undefined;
    world.pass(dice.pick([100, 5000, 60_000]));
    service.restart();
    observe(world, world.sample());
  }
}

/** Lets time pass. The kernel kills what does not fit, and the host reports early if the guard has asked for that. */
function elapse(world: World, ms: number): void {
  const { table, memory, service } = world;
  const stepMs = memory.isScarce && table.living.some(({ isGrowing }) => isGrowing) ? LOOK_MS : ms;
  for (let leftMs = ms - stepMs; leftMs >= 0; leftMs -= stepMs) {
    world.pass(stepMs);
    for (let victim = memory.victim(); victim !== undefined; victim = memory.victim()) {
      world.note("the kernel kills", victim.identity.pid);
      world.exit(victim);
    }
    if (leftMs > 0 && memory.freeBytes < (service.scheduler.ordersFor(HERE).guard?.sampleBelowBytes ?? -Infinity))
      observe(world, world.sample());
  }
}

/** The turn of an agent that has long been silent gives way to its own thread in another process, which it may wait for. */
function excuseSilence({ table, service, ownerOfTurn }: World): void {
  const turns = [...service.scheduler.turns.values()];
  for (const { id, isStarted, spec } of turns) {
    const owner = ownerOfTurn.get(id);
    if (!isStarted || owner?.heardAtMs === undefined || table.nowMs - owner.heardAtMs < SILENCE_MS) continue;
    if (turns.some((other) => !other.isStarted && other.spec.threadId === owner.threadId && spec.threadId))
      owner.upsets++;
  }
}

/** Every process takes a step, and the host reports. */
function tick(world: World, ms: number): void {
  const { table, dice } = world;
  const early = world.strikes("lateReports") ? { ...world.sample(), atMs: table.nowMs } : undefined;
  if (table.living.some(({ isPaused }) => isPaused) && world.strikes("stopsOfPaused")) stopPaused(world);
  const { outages } = world.service;
  for (const sent of world.late.splice(0)) {
    if (dice.chance(50)) world.late.push(sent);
    else {
      sent.owner.upsets++;
      deliver(world, sent.owner, sent.event);
    }
  }
  for (const process of table.living)
    for (const script of process.scripts.slice())
      if (process.isAlive && !process.isPaused && script.next().done)
        process.scripts = process.scripts.filter((each) => each !== script);
  if (early?.report.processes && outages === world.service.outages) {
    const ageMs = table.nowMs - early.atMs;
    observe(world, { ...early, report: { ...early.report, ageMs, processes: { ...early.report.processes, ageMs } } });
  }
  elapse(world, ms);
  hoard(world);
  excuseSilence(world);
  observe(world, world.sample());
}

/** Lets time pass until nothing is `left`, which must not stand still for long. */
function settle(world: World, check: string, left: () => string): void {
  const { table, service } = world;
  const progress = (): number => table.all.length + service.starts.length + service.ended.size;
  let movedAtMs = table.nowMs;
  while (left() !== "") {
    const [before, stillMs] = [progress(), table.nowMs - movedAtMs];
    if (stillMs > STILL_MS) {
      for (const turn of service.scheduler.turns.values())
        world.note(turn.id, turn.spec, service.scheduler.view(turn).waitingOn?.message ?? "runs");
      throw new Violation(check, left());
    }
    const isCalm = !world.hoarder?.isAlive && !table.living.some(({ isGrowing, isPaused }) => isGrowing || isPaused);
    tick(world, isCalm && stillMs > 4000 ? LONG_TICK_MS : 1000);
    if (progress() !== before) movedAtMs = table.nowMs;
  }
}

function play(world: World): void {
  const { dice, table, service } = world;
  world.spawn("stranger");
  observe(world, world.sample());
  for (let left = 2 + dice.below(2); left > 0; left--)
    dice.pick([startAgent, startAgent, startAgent, startAgent, startRun, startProgram])(world);
  const busy = (): string =>
    table.living.flatMap(({ role, identity, scripts }) => (scripts.length > 0 ? `${role} ${identity.pid}` : [])).join();
  for (let ticks = 0; ticks < TROUBLED_TICKS && busy() !== ""; ticks++) {
    makeTrouble(world);
    tick(world, 1000);
  }
  world.endTroubles();
  settle(world, "deadlock", () => busy() && `these never finish: ${busy()}`);
  const turns = (state?: string): string =>
    [...service.scheduler.turns.values()]
      .flatMap(({ id, progress }) =>
        (state ?? progress.state) === progress.state ? `${id} is still ${progress.state}` : [],
      )
      .join();
  settle(world, "starvation", () => (world.late.length > 0 ? "events are on their way" : turns("running")));
  for (const process of table.living) world.exit(process);
  settle(world, "leak", () => turns() + describeSessions(service.scheduler));
  for (const id of service.outOfMemory) {
    const { outcome, endReason } = service.ended.get(id) ?? {};
    if (outcome !== "failed" || endReason?.code !== "out_of_memory")
      throw new Violation("end reason", `the guard ended ${id}, which is ${outcome} (${endReason?.code})`);
  }
}

/** Plays one seed of the world of sessions. */
export function runSessions(seed: number, trace?: string[]): Result {
  const world = new World(seed, trace);
  let violation: Violation | undefined;
  try {
    play(world);
  } catch (error) {
    violation = error instanceof Violation ? error : new Violation("crash", (error as Error).stack ?? String(error));
  }
  return { steps: world.service.steps, starts: world.service.starts, violation };
}
