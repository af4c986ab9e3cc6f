import type { Branch, ProcessIdentity, ProcessTree, Program, Unowned } from "@turngate/contracts";
import type { Forest } from "./forest.ts";
import type { Listing, ProcessEntry } from "./process-table.ts";
import type { Member, Tree, TreeBranch } from "./tree.ts";

/** Of one tree, the largest are reported. The rest count toward the tree's own use. */
const MAX_BRANCHES = 64;
const MAX_ORPHANS = 8;
const LARGEST_PROGRAMS = 5;
/** A small program may be what keeps the CPU busy. */
const BUSIEST_PROGRAMS = 3;
const BUSY_CORES = 0.1;

export type SizeOf = (entry: ProcessEntry) => number;

/** What has been read of each process, beyond its entry. */
export interface Readings {
  sizeOf: SizeOf;
  nameOf(entry: ProcessEntry): string;
}

const identityOf = ({ pid, startTime }: ProcessIdentity): ProcessIdentity => ({ pid, startTime });
export const sumOf = <Item>(items: readonly Item[], figure: (item: Item) => number): number =>
  items.reduce((sum, item) => sum + figure(item), 0);

function grouped<Key, Item>(items: readonly Item[], keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) if (!groups.get(keyOf(item))?.push(item)) groups.set(keyOf(item), [item]);
  return groups;
}

function reportBranch(forest: Forest, branch: TreeBranch, members: Member[], { sizeOf, nameOf }: Readings): Branch {
  const entries = members.map(({ entry }) => entry);
  const pids = new Set(entries.map(({ pid }) => pid));
  const isChildOfRoot = ({ parentPid }: ProcessEntry): boolean =>
    members[0]?.tree.members.some(({ entry }) => entry.pid === parentPid) === true;
  return {
    pid: branch.first.pid,
    startTime: branch.first.startTime,
    name: nameOf(entries.reduce((a, b) => (sizeOf(b) > sizeOf(a) ? b : a))),
    ageMs: Math.round(forest.listedAtMs - branch.startedAtMs),
    bytes: sumOf(entries, sizeOf),
    cores: branch.cpu.read(forest.listedAtMs),
    cpuMs: Math.round(branch.cpu.usedMs),
    orphans: entries
      .filter((entry) => !pids.has(entry.parentPid) && !isChildOfRoot(entry))
      .slice(0, MAX_ORPHANS)
      .map(identityOf),
  };
}

/** What a tree's own processes and each of its branches use. */
export function reportTree(forest: Forest, tree: Tree, readings: Readings): ProcessTree {
  const { sizeOf } = readings;
  const agent = forest.listing.find(tree.watched?.agentProcess ?? tree.root);
  const branches = [...grouped(tree.members, ({ branch }) => branch)]
    .flatMap(([branch, members]) => (branch ? reportBranch(forest, branch, members, readings) : []))
    .sort((a, b) => b.bytes - a.bytes)
    .slice(0, MAX_BRANCHES);
  return {
    pid: tree.root.pid,
    startTime: tree.root.startTime,
    isAlive: agent !== undefined && agent.state !== "dead",
    ageMs: Math.round(agent?.ageMs ?? 0),
    ...(agent?.terminal && { terminal: agent.terminal }),
    bytes: sumOf(tree.members, ({ entry }) => sizeOf(entry)) - sumOf(branches, ({ bytes }) => bytes),
    cores: tree.ownCpu.read(forest.listedAtMs),
    branches,
  };
}

/** What the processes of no tree use, by program. `before` is a listing from `spanMs` earlier. */
export function reportUnowned(
  entries: ProcessEntry[],
  { sizeOf, nameOf }: Readings,
  before: Listing,
  spanMs: number,
): Unowned {
  const coresOf = (entry: ProcessEntry): number => {
    const earlier = before.find(entry);
    return earlier ? Math.max(0, entry.cpuMs - earlier.cpuMs) / spanMs : entry.cpuMs / Math.max(1000, entry.ageMs);
  };
  const programs = Array.from(
    grouped(entries, nameOf),
    ([name, all]): Program => ({
      name,
      count: all.length,
      largestBytes: Math.max(...all.map(sizeOf)),
      bytes: sumOf(all, sizeOf),
      cores: sumOf(all, coresOf),
    }),
  ).sort((a, b) => b.bytes - a.bytes);
  const busiest = programs
    .filter(({ cores }) => cores >= BUSY_CORES)
    .sort((a, b) => b.cores - a.cores)
    .slice(0, BUSIEST_PROGRAMS);
  return {
    bytes: sumOf(programs, ({ bytes }) => bytes),
    cores: sumOf(programs, ({ cores }) => cores),
    programs: programs.filter((program, rank) => rank < LARGEST_PROGRAMS || busiest.includes(program)),
  };
}
