import type { ProcessIdentity, WatchedProcess } from "@turngate/contracts";
import { CpuMeter } from "./cpu-meter.ts";
import type { Listing, ProcessEntry } from "./process-table.ts";

/** A process that a tree's root started, with all its descendants. */
export interface TreeBranch {
  first: ProcessIdentity;
  /** By `performance.now()`. */
  startedAtMs: number;
  cpu: CpuMeter;
}

/** A process that a turn or a session has been seen to start. */
export interface Member {
  entry: ProcessEntry;
  tree: Tree;
  /** None for the root, and for the processes from there down to the agent that it launched. */
  branch: TreeBranch | undefined;
  /** Where the table does not tell it, the one that it was born in. */
  sessionId: number | undefined;
  isDaemon: boolean;
  /** Whether it has been told to end. It is then awaited, even if the death of its parent leaves it like a daemon. */
  isSignalled: boolean;
}

/** A registered process, and all that it has been seen to start. */
export class Tree {
  readonly root: ProcessIdentity;
  /** Of all its members, and of those that are in no branch. */
  readonly cpu = new CpuMeter();
  readonly ownCpu = new CpuMeter();
  /** Set while sessions have the root for their process. */
  watched: WatchedProcess | undefined;
  /** The turns that have registered the root, or were the last to. */
  turnIds: string[] = [];
  isFinished = false;
  /** Whether the root was there before its turn, as a worker or an agent that takes many turns is. */
  isResident = false;
  /** The living members, parents first. */
  members: Member[] = [];
  /** The root's session, which others may be in too. */
  sessionId: number | undefined;
  /** The sessions that members began. Only their descendants can be in them. */
  ownSessions = new Set<number>();

  constructor(root: ProcessIdentity) {
    this.root = root;
  }

  /** Whether nothing is left that holds the turn's slot. */
  get isGone(): boolean {
    return this.members.every(({ isDaemon }) => isDaemon);
  }

  /** A daemon has left both the turn's sessions and its line of parents. Either alone is common in ordinary work. */
  markDaemons(listing: Listing): void {
    const sessions = new Set([this.sessionId]);
    const working = new Set([listing.find(this.root)]);
    working.delete(undefined);
    for (const member of this.members) member.isDaemon = true;
    for (let isGrowing = true; isGrowing; ) {
      isGrowing = false;
      for (const member of this.members) {
        const { entry, sessionId, isDaemon, isSignalled } = member;
        const isTied =
          isSignalled || sessions.has(sessionId) || working.has(entry) || working.has(listing.parentOf(entry));
        if (!isDaemon || !isTied) continue;
        member.isDaemon = false;
        working.add(entry);
        sessions.add(sessionId);
        isGrowing = true;
      }
    }
  }
}
