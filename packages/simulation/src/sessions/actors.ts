import type { CommandKind, StoredSpec } from "@turngate/contracts";
import { HERE, Violation } from "../scenario.ts";
import { build } from "./appetites.ts";
import { Conversation } from "./hooks.ts";
import { MIB, type Owner, type Process, type Script } from "./processes.ts";
import type { World } from "./world.ts";

const COMMANDS: CommandKind[] = [
  { profile: "make", label: "make", weight: "heavy" },
  { profile: "test", label: "test", weight: "heavy", isPinned: true },
  { profile: "script", label: "script", weight: "unknown" },
  { profile: "ls", label: "ls", weight: "light" },
];

function* idle(world: World, most: number): Script {
  for (let left = world.dice.below(most + 1); left > 0; left--) yield;
}

function* outlast(process: Process): Script {
  while (process.isAlive) yield;
}

/** Some threads are open in more than one process. */
const threadFor = (world: World): string => (world.dice.chance(20) ? "common" : world.newId("thread"));

/** Uses the CPU and grows for a while, and may start a run or an agent and wait for it. */
function* compute(world: World, process: Process): Script {
  const { dice } = world;
  process.cores = 1;
  if (world.memory.isScarce && dice.chance(70)) yield* build(world, process);
  else Object.assign(process, { growthBytes: dice.pick([0, 50, 400]) * MIB, peakBytes: dice.pick([100, 2000]) * MIB });
  yield* idle(world, 3);
  Object.assign(process, { cores: 0, growthBytes: 0 });
  yield* nest(world, process, 55);
  world.exit(process);
}

function* nest(world: World, process: Process, percent: number): Script {
  if (world.nestingsLeft === 0 || !world.dice.chance(percent)) return;
  world.nestingsLeft--;
  yield* outlast(world.dice.chance(60) ? startRun(world, process) : startAgent(world, process));
}

function* shellCommand(world: World, talk: Conversation, subagent: string | undefined): Script {
  const { dice } = world;
  const details = { callId: world.newId("call"), subagent };
  const { id, isRefused } = yield* talk.ask("tool-start", { ...details, command: dice.pick(COMMANDS) });
  // A command that is denied has no process, and no event at its end.
  if (isRefused || dice.chance(6)) return void talk.upsets++;
  world.pass(20);
  const process = world.spawn("command", talk.process);
  process.startedFor = talk;
  process.isUnannounced = id === undefined;
  const isServer = dice.chance(8);
  if (!isServer) process.scripts.push(compute(world, process));
  const isAlone = talk.upsets === 0 && subagent === undefined && talk.process.owners.length === 1;
  const isTool = id !== undefined && world.live(id)?.kind === "tool";
  if (isTool && isAlone && !isServer) process.scripts.push(keepsTool(world, talk, process, id));
  if (isTool && isAlone) process.toolId = () => (talk.upsets === 0 ? id : undefined);
  if (!isServer && dice.chance(80)) yield* outlast(process);
  world.pass(50);
  talk.tell("tool-end", details);
  world.pass(50);
}

/** A heavy command counts for as long as it works, in the background too. */
function* keepsTool(world: World, talk: Conversation, command: Process, id: string): Script {
  while (command.cores > 0) {
    if (talk.process.isAlive) world.checkKept(id, talk, 0);
    yield;
  }
}

function* useTools(world: World, talk: Conversation, helper: Process | undefined, subagent?: string): Script {
  const { dice } = world;
  for (let left = dice.below(3); left > 0; left--) {
    if (dice.chance(12)) {
      // The slot is lent, and the turn gives way if its thread goes on elsewhere.
      talk.upsets++;
      talk.record("asking");
      talk.tell("asking", { subagent });
      yield* idle(world, 3);
      talk.upsets++;
      talk.record("busy");
      talk.tell("working", { subagent });
    }
    if (helper?.isAlive && dice.chance(40)) {
      const details = { callId: world.newId("call"), subagent };
      if ((yield* talk.ask("tool-start", details)).isRefused) continue;
      yield* nest(world, helper, 100);
      talk.tell("tool-end", details);
    } else yield* shellCommand(world, talk, subagent);
  }
}

function* converse(world: World, talk: Conversation, helper: Process | undefined, prompts: number): Script {
  const { dice } = world;
  if (dice.chance(50)) talk.tell("open");
  for (let left = prompts; left > 0; left--) {
    yield* idle(world, 3);
    const { id, isRefused } = yield* talk.ask("prompt");
    if (isRefused) continue;
    const { upsets } = talk;
    talk.turnId = id;
    talk.record("busy");
    const subagent = dice.chance(20) ? world.newId("sub") : undefined;
    const hasSubagent = { isAtWork: subagent !== undefined };
    function* delegate(): Script {
      yield* useTools(world, talk, helper, subagent);
      hasSubagent.isAtWork = false;
    }
    if (subagent !== undefined) {
      talk.tell("subagent-start", { subagent });
      // Its commands may start in the same instant as the agent's own.
      talk.upsets++;
      talk.process.scripts.push(delegate());
    }
    const expected = upsets + Number(subagent !== undefined);
    const checkKept = (): void => {
      // What went astray earlier may still be on record, such as a person who seems to be asked.
      if (id !== undefined && world.ownerOfTurn.get(id) === talk) world.checkKept(id, talk, expected);
    };
    yield* useTools(world, talk, helper);
    yield* idle(world, 2);
    checkKept();
    const isInterrupted = subagent === undefined && dice.chance(12);
    if (!isInterrupted) talk.tell("stop");
    while (hasSubagent.isAtWork) yield;
    if (subagent !== undefined) {
      checkKept();
      talk.tell("subagent-end", { subagent });
    }
    talk.turnId = undefined;
    world.pass(1);
    talk.record("idle", isInterrupted ? "cancelled" : undefined);
  }
}

/** An agent that a person started stays on, idle. One that a program started exits after its answer. */
export function startAgent(world: World, origin?: Process): Process {
  const { dice } = world;
  const process = world.spawn("agent", origin);
  const helper = dice.chance(35) ? world.spawn("helper", process) : undefined;
  world.pass(100);
  const mode = origin !== undefined ? "headless" : dice.chance(20) ? "shared" : "interactive";
  const threads = [threadFor(world), ...(mode === "shared" ? [world.newId("thread")] : [])];
  function* live(talk: Conversation): Script {
    yield* converse(world, talk, helper, origin === undefined ? 1 + dice.below(2) : 1);
    if (origin === undefined) return;
    if (dice.chance(70)) talk.tell("close");
    world.exit(process);
  }
  for (const threadId of threads) process.scripts.push(live(new Conversation(world, process, threadId, mode)));
  return process;
}

/** Submits, and waits through outages. Gives the turn's id if it has started. */
function* acquire(world: World, process: Process, owner: Owner, spec: StoredSpec): Script<string | undefined> {
  const id = world.newId("t");
  const resident = process.role === "program" ? process.identity : undefined;
  world.note(process.identity.pid, "submits", id, spec);
  world.ownerOfTurn.set(id, owner);
  const { service } = world;
  const isAccepted = service.call(
    (scheduler) => world.live(id) ?? service.ended.get(id) ?? scheduler.submit({ id, spec, process: resident }),
  );
  if (!isAccepted) return undefined;
  owner.isKnown = true;
  const { upsets } = owner;
  while ((yield* world.wait(process, id)) === "cut off") send(world, id, "renew");
  world.checkKept(id, owner, upsets);
  return world.live(id) && id;
}

function send(world: World, id: string, name: "renew" | "finish"): void {
  world.service.call((scheduler) => {
    const turn = world.live(id);
    if (turn !== undefined) scheduler.applyTo(turn, name, {});
  });
}

/** Holds a started turn until its work is done. */
function* hold(world: World, id: string, owner: Owner, work: Script): Script {
  owner.turnId = id;
  let renewedAtMs = world.table.nowMs;
  while (!work.next().done) {
    yield;
    world.checkKept(id, owner, 0);
    if (world.table.nowMs - renewedAtMs < 5000) continue;
    renewedAtMs = world.table.nowMs;
    send(world, id, "renew");
  }
  owner.turnId = undefined;
  send(world, id, "finish");
}

/** `turngate run`, of a turn or a tool, around a command or an agent. */
export function startRun(world: World, origin?: Process): Process {
  const { dice } = world;
  const process = world.spawn("run", origin);
  function* run(): Script {
    const around = world.service.scheduler.ownerOf(HERE, world.table.lineOf(process), process.turnId);
    // The command of one conversation is not beneath another that shares its process.
    const above = process
      .line()
      .filter(
        ({ role, owners }, at, line) => role !== "agent" || owners.length === 1 || line[at - 1]?.role === "helper",
      );
    const held = above.flatMap(({ owners }) => owners.filter(({ turnId }) => world.live(turnId)?.isStarted));
    if (held.length > 0 && around.parentOfTurn === null)
      throw new Violation("nesting", `run ${process.identity.pid} is beneath ${held[0]?.turnId}, and has no parent`);
    const parentId = around.parentOfTurn ?? undefined;
    const callerId = around.parentOfTool === parentId ? undefined : (around.parentOfTool ?? undefined);
    const spec: StoredSpec = dice.chance(35)
      ? { kind: "tool", parentId: around.parentOfTool ?? undefined }
      : { ...(parentId && { parentId, blocksParent: true, callerId }) };
    const owner: Owner = { threadId: undefined, upsets: 0, isTool: spec.kind === "tool" };
    const id = yield* acquire(world, process, owner, spec);
    if (id !== undefined) {
      process.turnId = id;
      const child = dice.chance(30) ? startAgent(world, process) : world.spawn("command", process);
      if (child.role === "command") child.scripts.push(compute(world, child));
      child.owners.unshift(owner);
      if (owner.isTool && child.role === "command") child.toolId = () => id;
      world.service.call((scheduler) => {
        const turn = world.live(id);
        if (turn !== undefined) scheduler.applyTo(turn, "renew", { process: child.identity });
      });
      yield* hold(world, id, owner, outlast(child));
    }
    world.exit(process);
  }
  process.scripts.push(run());
  return process;
}

/** A resident program with no hooks, whose threads name its `pid`. */
export function startProgram(world: World): Process {
  const process = world.spawn("program");
  function* work(owner: Owner): Script {
    world.pass(20);
    const child = world.spawn("command", process);
    child.startedFor = owner;
    child.scripts.push(compute(world, child));
    yield* outlast(child);
  }
  function* serve(owner: Owner): Script {
    yield* idle(world, 5);
    const id = yield* acquire(world, process, owner, { threadId: owner.threadId });
    if (id !== undefined) yield* hold(world, id, owner, work(owner));
  }
  for (const threadId of [threadFor(world), world.newId("thread")].slice(world.dice.below(2))) {
    const owner = { threadId, upsets: 0 };
    process.owners.push(owner);
    process.scripts.push(serve(owner));
  }
  return process;
}
