import { MIB, type Process, type Script } from "./processes.ts";
import type { World } from "./world.ts";

// What takes the memory of a small host.

/** Grows to a share of the host's memory, at a pace that would fill the host in so many seconds. */
function* grow({ memory: { totalBytes } }: World, process: Process, share: number, seconds: number): Script {
  Object.assign(process, { growthBytes: totalBytes / seconds, peakBytes: share * totalBytes });
  while (process.bytes < process.peakBytes) yield;
}

/** A command that cannot finish before it has reached its peak. Some burst, and some have no peak. */
export function* build(world: World, process: Process): Script {
  const { dice } = world;
  yield* grow(world, process, dice.pick([0.3, 0.55, 0.55, 0.8, Infinity]), dice.pick([0.5, 5, 10, 10, 25]));
}

/** Another program takes memory, keeps it for a while, and ends. */
function* visit(world: World, process: Process): Script {
  const { dice } = world;
  yield* grow(world, process, dice.pick([0.3, 0.6, 0.85]), dice.pick([2, 10]));
  const untilMs = world.table.nowMs + dice.pick([3000, 15_000, 40_000]);
  while (world.table.nowMs < untilMs) yield;
  world.exit(process);
}

export function makeMemoryTrouble(world: World): void {
  const { dice, memory, table } = world;
  if (world.strikes("visitors")) {
    const stranger = world.spawn("stranger");
    stranger.scripts.push(visit(world, stranger));
  }
  if (world.hoarder === undefined && world.strikes("hoarder")) world.hoarder = world.spawn("stranger");
  if (world.strikes("stalls")) memory.stallsForMs = dice.pick([1000, 10_000, Infinity]);
  const runaway =
    world.strikes("runaways") &&
    dice.pick(table.living.filter(({ role }) => ["agent", "helper", "program"].includes(role)));
  if (!runaway) return;
  world.note(runaway.role, runaway.identity.pid, "runs away");
  Object.assign(runaway, { growthBytes: memory.totalBytes / dice.pick([10, 25]), peakBytes: Infinity });
}

/** A program that never ends takes nearly all the memory that comes free, and its size flickers. */
export function hoard({ hoarder, memory }: World): void {
  if (!hoarder?.isAlive) return;
  const spareBytes = memory.freeBytes - memory.totalBytes / 32;
  hoarder.bytes = Math.max(MIB, hoarder.bytes + (spareBytes > 0 ? spareBytes : -2 * MIB));
}
