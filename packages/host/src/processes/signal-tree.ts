import { setTimeout as sleep } from "node:timers/promises";
import { processKey } from "@turngate/contracts";
import type { Forest } from "./forest.ts";
import type { Member, Tree } from "./tree.ts";

/** A process in an uninterruptible wait may never stop, so the search for its children has to end anyway. */
const MAX_LISTINGS = 50;
const STOP_WAIT_MS = 5;
const CAN_STOP = process.platform !== "win32";

/** Nobody may be left stopped, even if this process exits halfway. */
const underWay = new Set<() => void>();
process.on("exit", () => {
  for (const finish of underWay) finish();
});

export interface Signalling {
  signal: NodeJS.Signals;
  daemons: boolean;
  whileStopped?: () => Promise<void>;
}

/**
 * Signals a tree, and says how many processes. A child that is forked just after a listing would be missed. So the
 * whole tree is stopped first, and listed again until a listing taken while all of it stood still shows nobody new.
 */
export async function signalTree(forest: Forest, tree: Tree, how: Signalling): Promise<number> {
  const earlier = forest.listing;
  await forest.update();
  if (forest.listing.find(tree.root) && forest.listing.ownLine().has(tree.root.pid)) return 0;

  const tried = new Set<string>();
  const stopped = new Map<string, Member>();
  let count = 0;
  // Children go first: a stopped group that is orphaned wakes, and a shell must not see its job stopped.
  const finish = (): void => {
    const pids = [...stopped.values()].map(({ entry }) => entry.pid).reverse();
    count = pids.filter((pid) => send(pid, how.signal)).length;
    if (CAN_STOP && how.signal !== "SIGKILL") for (const pid of pids) send(pid, "SIGCONT");
  };
  underWay.add(finish);
  try {
    let wasStill = false;
    for (let round = 0; round < MAX_LISTINGS; round++) {
      const found = targetsOf(forest, tree, how.daemons).filter(({ entry }) => !tried.has(processKey(entry)));
      for (const member of found) {
        tried.add(processKey(member.entry));
        if (CAN_STOP && !send(member.entry.pid, "SIGSTOP")) continue;
        member.isSignalled = true;
        stopped.set(processKey(member.entry), member);
      }
      // A paused command has stood still through two listings already, and another may take long.
      const wasPaused = ({ entry }: Member): boolean =>
        entry.state === "stopped" && earlier.find(entry)?.state === "stopped";
      if (round === 0 && found.every(wasPaused)) break;
      if (!CAN_STOP || tried.size === 0 || (wasStill && found.length === 0)) break;
      const isStill = ({ entry }: Member): boolean => forest.listing.find(entry)?.state === "stopped";
      wasStill = found.length === 0 && [...stopped.values()].every(isStill);
      if (!wasStill && found.length === 0) await sleep(STOP_WAIT_MS);

      await forest.update();
      for (const [key, { entry }] of stopped) {
        if ((forest.listing.find(entry)?.state ?? "dead") !== "dead") continue;
        stopped.delete(key);
        // It ended just before the signal, which may have reached a stranger that took its pid.
        if (forest.listing.byPid.get(entry.pid)?.state === "stopped") send(entry.pid, "SIGCONT");
      }
    }
    await how.whileStopped?.();
  } finally {
    underWay.delete(finish);
    finish();
  }
  return count;
}

/** The tree's members and those of the turns that were started inside it, parents first. */
function targetsOf({ listing, live }: Forest, tree: Tree, daemons: boolean): Member[] {
  const ownLine = listing.ownLine();
  const targets: Member[] = [];
  const trees = new Set([tree]);
  for (const { members } of trees) {
    for (const member of members) {
      if (ownLine.has(member.entry.pid) || (member.isDaemon && !daemons)) continue;
      targets.push(member);
      for (const child of listing.childrenOf(member.entry)) {
        const inner = live.get(processKey(child));
        // One that ran in its own session long before another turn registered it is a server for both.
        if (inner !== undefined && !(inner.isResident && child.sessionId === child.pid)) trees.add(inner);
      }
    }
  }
  return targets;
}

/** False when the process is gone or belongs to someone else. */
export function send(pid: number, signal: NodeJS.Signals): boolean {
  try {
    return process.kill(pid, signal);
  } catch {
    return false;
  }
}
