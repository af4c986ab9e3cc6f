import { type HostOrders, type ProcessIdentity, processKey } from "@turngate/contracts";
import { BranchFinder } from "./branches.ts";
import { Marks } from "./marks.ts";
import { Listing, type ProcessEntry, type ProcessTable } from "./process-table.ts";
import { ScriptNames } from "./script-names.ts";
import { type Member, Tree } from "./tree.ts";

/** A process that is this old when a turn registers it was not started for that turn. */
const RESIDENT_AGE_MS = 10_000;
/** The finished turns whose processes are still watched. The oldest are forgotten. */
const MAX_FINISHED = 100;

/** Whose processes are whose, remembered from one listing to the next. Calls must not overlap. */
export class Forest {
  listing = new Listing([]);
  /** When it was begun, by `performance.now()`. */
  listedAtMs = -Infinity;
  /** Zombies too, since their CPU time has yet to pass to their parents. */
  members = new Map<string, Member>();
  /** The trees of started turns and of sessions, by root. */
  live = new Map<string, Tree>();
  finished: Tree[] = [];
  readonly #table: ProcessTable;
  /** Processes that serve several turns. They and what they start belong to none. */
  #shared: ProcessIdentity[] = [];
  readonly #marks: Marks;

  /** Names the processes, once they have been measured. */
  readonly names: ScriptNames;
  readonly #isAgent: (name: string) => boolean;

  constructor(table: ProcessTable, isAgent: (name: string) => boolean) {
    this.names = new ScriptNames(table);
    this.#isAgent = isAgent;
    this.#table = table;
    this.#marks = new Marks(table);
  }

  /** Whether it is called like a coding agent. It is then never paused, wherever it runs. */
  isAgent(entry: ProcessEntry): boolean {
    return this.#isAgent(this.names.nameOf(entry));
  }

  treeOf(root: ProcessIdentity, turnId?: string): Tree {
    let tree = this.live.get(processKey(root));
    if (tree === undefined) {
      const earlier = this.finished.filter((old) => processKey(old.root) === processKey(root));
      // A server of a fleet has no orders for a moment when its leader changes.
      tree = earlier.find(({ turnIds }) => turnIds.includes(turnId ?? "")) ?? new Tree(root);
      if (earlier.some((old) => old !== tree)) tree.isResident = true;
      tree.isFinished = false;
      this.finished = this.finished.filter((old) => old !== tree);
      this.live.set(processKey(root), tree);
    }
    if (turnId !== undefined && !tree.turnIds.includes(turnId)) tree.turnIds.push(turnId);
    return tree;
  }

  /** Takes these as all the started turns and all the sessions. Any other has finished. */
  register({ measure: turns, watch }: Pick<HostOrders, "measure" | "watch">): void {
    const roots = new Set([...turns.map(([, root]) => root), ...watch.map(({ process }) => process)].map(processKey));
    for (const [key, tree] of this.live) {
      tree.watched = undefined;
      if (roots.has(key)) tree.turnIds = [];
      else {
        tree.isFinished = true;
        this.live.delete(key);
        if (tree.turnIds.length > 0) this.finished.push(tree);
      }
    }
    for (const [turnId, root] of turns) this.treeOf(root, turnId);
    for (const watched of watch) this.treeOf(watched.process).watched = watched;
    this.finished = this.finished.slice(-MAX_FINISHED);
  }

  /** Lists the processes, or only those already known, and finds the tree of each. */
  async update(scope: "all" | "known" = "all"): Promise<void> {
    const known = [...this.members.values()].map(({ entry }) => entry);
    const pids = scope === "all" ? undefined : [...known, ...this.#shared].map(({ pid }) => pid);
    const listedAtMs = performance.now();
    const listing = new Listing(pids?.length === 0 ? [] : await this.#table.list(pids));
    const trees = [...this.finished, ...this.live.values()];
    const byTurnId = new Map(trees.flatMap((tree) => tree.turnIds.map((id) => [id, tree] as const)));
    const markedTree: MarkedTree = async (entry) => byTurnId.get((await this.#marks.turnIdOf(entry)) ?? "");
    for (const tree of this.live.values()) {
      const root = listing.find(tree.root);
      if (root === undefined) continue;
      tree.sessionId = root.sessionId;
      if (!tree.cpu.hasBegun && root.ageMs > RESIDENT_AGE_MS) tree.isResident = true;
    }
    this.#shared = this.#shared.filter((process) => listing.find(process));
    do await this.#assign(listing, listedAtMs, trees, markedTree);
    while (await this.#findShared(listing, markedTree));
    this.listing = listing;
    this.listedAtMs = listedAtMs;
    this.#marks.keepOnly(listing);
    this.finished = this.finished.filter(({ members }) => members.length > 0);
  }

  /** Parents go first, so that each process counts toward its nearest root. */
  async #assign(listing: Listing, listedAtMs: number, trees: Tree[], markedTree: MarkedTree): Promise<void> {
    const watched = new Set(trees);
    const shared = new Set(this.#shared.map((process) => listing.find(process)));
    const rootSessions = new Set(trees.map(({ sessionId }) => sessionId));
    const owners = new Map<number | undefined, Tree>();
    // A shell puts an agent in a process group of its own, and only the agent's descendants can be in that.
    const jobs = new Map<number | undefined, Tree>(
      trees.flatMap((tree) =>
        tree.watched && listing.find(tree.root)?.groupId === tree.root.pid ? [[tree.root.pid, tree]] : [],
      ),
    );
    for (const tree of trees) {
      for (const id of tree.ownSessions) {
        const leader = listing.byPid.get(id);
        // A session's id is given out again once the session is empty.
        if (leader === undefined || this.members.has(processKey(leader))) owners.set(id, tree);
      }
    }
    const branches = new BranchFinder(listing, listedAtMs, trees, this.members);
    const markedSession = this.#marks.sessionFinder(listing, trees);
    /** An orphan that no listing showed under its parent. A daemon's environment proves nothing: all it serves get it. */
    const adopt = async (entry: ProcessEntry): Promise<Tree | undefined> => {
      const session = entry.sessionId ?? entry.groupId;
      if (!owners.has(session) && !rootSessions.has(session)) return markedSession(entry);
      const marked = await markedTree(entry);
      if (marked !== undefined && marked.sessionId === session) return marked;
      return owners.get(session) ?? jobs.get(entry.groupId) ?? markedSession(entry);
    };

    const members = new Map<string, Member>();
    const found = new Map<Tree, Member[]>(trees.map((tree) => [tree, []]));
    const tops = [...listing.byPid.values()].filter((entry) => listing.parentOf(entry) === undefined);
    const queue = tops.map((entry): [ProcessEntry, Member?] => [entry]);
    for (const tree of this.live.values()) if (tree.sessionId === tree.root.pid) owners.set(tree.sessionId, tree);
    for (const [entry, parent] of queue) {
      const key = processKey(entry);
      const before = this.members.get(key);
      const remembered = before && watched.has(before.tree) ? before.tree : undefined;
      // A process that takes in orphans, as a container's init does, has not started them.
      const isRehomed = before !== undefined && before.entry.parentPid !== entry.parentPid;
      if (shared.has(listing.parentOf(entry)) && !this.live.has(key)) shared.add(entry);
      let tree = this.live.get(key);
      // A hook may have started this very server, which is nobody's work.
      if (tree === undefined && !shared.has(entry) && entry.pid !== process.pid) {
        const staysPut = isRehomed || (remembered?.isFinished === false && parent?.tree.isFinished);
        tree =
          (staysPut ? remembered : parent?.tree) ?? remembered ?? branches.treeOfOrphan(entry) ?? (await adopt(entry));
      }
      const member = tree && {
        entry,
        tree,
        branch: branches.of(entry, tree, parent, tree.watched?.agentProcess === undefined && this.isAgent(entry)),
        sessionId: entry.sessionId ?? before?.sessionId ?? (parent ?? tree).sessionId,
        isDaemon: false,
        isSignalled: before?.isSignalled ?? false,
      };
      if (member) members.set(key, member);
      if (member && entry.state !== "dead") found.get(member.tree)?.push(member);
      for (const child of listing.childrenOf(entry)) queue.push([child, member]);
    }

    this.members = members;
    for (const [tree, living] of found) {
      tree.members = living;
      const isOwn = (id: number | undefined, pid: number): id is number => id === pid || owners.get(id) === tree;
      tree.ownSessions = new Set(
        living.flatMap(({ sessionId, entry }) => (isOwn(sessionId, entry.pid) ? sessionId : [])),
      );
      tree.markDaemons(listing);
    }
  }

  /** Finds the daemons of one turn under which another turn's work runs, and says whether there were any. */
  async #findShared(listing: Listing, markedTree: MarkedTree): Promise<boolean> {
    const count = this.#shared.length;
    const memberOf = (entry: ProcessEntry | undefined): Member | undefined =>
      entry && this.members.get(processKey(entry));
    for (const { entry, tree } of this.members.values()) {
      const host = memberOf(listing.parentOf(entry));
      if (!host?.isDaemon) continue;
      const served = tree === host.tree ? await markedTree(entry) : tree;
      if (served === undefined || served === host.tree) continue;
      const top = listing.lineOf(entry).findLast((at) => memberOf(at)?.isDaemon && memberOf(at)?.tree === host.tree);
      if (top !== undefined) this.#shared.push(top);
    }
    return this.#shared.length > count;
  }
}

/** The tree of the turn that a process's environment names. */
type MarkedTree = (entry: ProcessEntry) => Promise<Tree | undefined>;
