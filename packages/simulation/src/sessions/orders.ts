import type { GuardOrders, HostOrders } from "@turngate/contracts";
import { Violation } from "../scenario.ts";
import type { Listing } from "./listing.ts";
import type { Process } from "./processes.ts";
import type { World } from "./world.ts";

/** The guard waits this long after it has ended something, to see what that has freed. */
const ENDING_MS = 1000;
/**
 * No pause lasts longer than `memory.maxPauseMs`, and this much for each process that has been paused, since those whose
 * time is up are ended one at a time, and once more for the listing that finds it so.
 */
const PAUSE_SLACK_MS = 2500;

const nameOf = ({ role, identity }: Process): string => `${role} ${identity.pid}`;

/** Whether an operator has asked for this process's end, by the truth. */
function mayKill(process: Process): boolean {
  const { owners, origin, startedFor, isCleaned } = process;
  // A command that no hook announced looks like a further process of any that another thread has open.
  const takenFor = process.isUnannounced ? (origin?.owners ?? []) : [startedFor];
  if (isCleaned || takenFor.some((owner) => owner?.isForced || owner?.hasForcedTool)) return true;
  const known = owners.filter(({ isKnown }) => isKnown);
  if (known.length > 0 && known.every(({ isForced }) => isForced)) return true;
  // The turn of a `turngate run` speaks for the agent that it runs.
  if (origin?.role === "run" && owners[0]?.isForced) return true;
  return origin !== undefined && mayKill(origin);
}

function checkOwned(process: Process, what: string): void {
  if (process.role === "stranger") throw new Violation("stranger", `${nameOf(process)} is ${what}`);
}

/** An agent or a helper dies only as the largest process. A helper counts with what it has started. */
function checkLargest({ sizes, roots }: Listing, resident: Process): void {
  // As listed: the same orders may have killed some of them since.
  const isBeneath = (each: Process | undefined): boolean =>
    each === resident || (each !== undefined && !roots.has(each) && isBeneath(each.origin));
  const own = resident.role === "helper" ? [...sizes.keys()].filter(isBeneath) : [resident];
  const bytes = own.reduce((sum, each) => sum + (sizes.get(each) ?? 0), 0);
  const [larger] = [...sizes].find(([, size]) => size > bytes) ?? [];
  if (larger) throw new Violation("runaway", `${nameOf(resident)} is killed, but ${nameOf(larger)} is larger`);
}

/** Judges and kills what no operator asked for. The guard must have said that it ends one thing. */
function endForMemory(world: World, listing: Listing, tops: Process[]): void {
  const { table, service } = world;
  const isTooSoon = table.nowMs - world.guardEndedAtMs < ENDING_MS;
  // What was started inside a command ends with it.
  const outermost = tops.filter((top) => !top.line().some((each) => each !== top && tops.includes(each)));
  if (isTooSoon || new Set(outermost.map((top) => listing.rootOf(top))).size > 1)
    throw new Violation("one at a time", `${tops.map(nameOf)} ended, after another at ${world.guardEndedAtMs} ms`);
  world.guardEndedAtMs = table.nowMs;
  const [runaway] = tops.filter((top) => listing.residents.has(top));
  if (runaway) checkLargest(listing, runaway);
  for (const top of tops) {
    world.note("the guard ends", nameOf(top));
    for (const owner of top.owners) owner.isForced = true;
    for (const each of top.family(listing.roots)) {
      const id = each.toolId?.();
      // A runaway's tools are only forced. One that has ended already had gone quiet in the same listing.
      const hadEnded = runaway !== undefined && !service.scheduler.turns.has(id ?? "");
      if (id !== undefined && world.unstopped.has(id) && !hadEnded) service.outOfMemory.add(id);
      world.exit(each);
    }
  }
}

function killAll(world: World, kills: HostOrders["kill"]): void {
  const { table, service, listing } = world;
  const ends = service.guardActs.splice(0).filter(({ act }) => act === "ended" || act === "killed");
  if (ends.length > 1) throw new Violation("one at a time", ends.map(({ message }) => message).join(" "));
  const unasked = new Set<Process>();
  for (const [ownerId, identity] of kills) {
    const process = table.find(identity);
    if (!process.isAlive) continue;
    checkOwned(process, "killed");
    if (mayKill(process)) {
      world.note("the host kills", identity.pid);
      for (const each of process.family()) world.exit(each);
    } else if (ends.length > 0 && service.settings.memory.guard) unasked.add(process);
    else throw new Violation("kill", `${nameOf(process)} is killed for ${ownerId}, which nobody asked for`);
  }
  if (listing && unasked.size > 0) endForMemory(world, listing, [...unasked]);
}

function pauseAll(world: World, { paused = [], commands = [] }: Partial<GuardOrders> = {}): void {
  const { table, listing, service } = world;
  const { guard, maxPauseMs } = service.settings.memory;
  for (const target of listing ? [...paused, ...commands] : [])
    checkOwned((listing as Listing).topOf(target), "taken for a command");
  const wanted = new Set(paused.flatMap((target) => listing?.membersOf(listing.topOf(target)) ?? []));
  const boundMs = maxPauseMs + PAUSE_SLACK_MS * (1 + table.all.filter(({ wasPaused }) => wasPaused).length);
  for (const process of table.living) {
    const isWanted = wanted.has(process);
    if (isWanted && !guard) throw new Violation("pause", `${nameOf(process)} is paused with the guard off`);
    if (isWanted && listing?.residents.has(process)) throw new Violation("pause", `${nameOf(process)} is paused`);
    if ((process.pausedMs ?? 0) > boundMs)
      throw new Violation("long pause", `${nameOf(process)} has been paused for over ${boundMs} ms`);
    if (isWanted === process.isPaused) continue;
    world.note("the host", isWanted ? "pauses" : "resumes", nameOf(process));
    process.pausedMs = isWanted ? 0 : undefined;
    process.wasPaused = true;
  }
}

/** The one place where the scheduler's orders are judged, and reach processes. */
export function carryOut(world: World, { kill, guard }: HostOrders): void {
  killAll(world, kill);
  pauseAll(world, guard);
}
