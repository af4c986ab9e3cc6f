import { type ProcessIdentity, processKey } from "@turngate/contracts";
import { CpuMeter } from "./cpu-meter.ts";
import type { Listing, ProcessEntry } from "./process-table.ts";
import type { Member, Tree, TreeBranch } from "./tree.ts";

/** These start one program, and only wait for it. */
const LAUNCHER = /^(npx|npm exec.*|bunx|uvx?|pipx|timeout|time|sudo|doas|caffeinate)$/;

/** Puts the members of one listing into their trees' branches. Parents must be asked for before their children. */
export class BranchFinder {
  readonly #listedAtMs: number;
  readonly #before: ReadonlyMap<string, Member>;
  /** Each root, and the processes from there down to its agent. */
  readonly #own = new Set<ProcessEntry | undefined>();
  /** The orphans that the scheduler remembers, which a server that has just started has not seen. */
  readonly #stored = new Map<string, { tree: Tree; first: ProcessIdentity }>();
  readonly #byFirst = new Map<string, TreeBranch>();
  /** By the process group of a member. An orphan that no listing showed under its parent is known by that. */
  readonly #byGroup = new Map<number | undefined, TreeBranch>();
  readonly #listing: Listing;

  constructor(listing: Listing, listedAtMs: number, trees: readonly Tree[], before: ReadonlyMap<string, Member>) {
    this.#listing = listing;
    this.#listedAtMs = listedAtMs;
    this.#before = before;
    for (const tree of trees) {
      const [root, { agentProcess, orphans = [] } = {}] = [listing.find(tree.root), tree.watched];
      const agent = agentProcess && listing.find(agentProcess);
      const line = agent ? listing.lineOf(agent) : [];
      for (const entry of [root, agent, ...line.slice(0, Math.max(0, line.indexOf(root as ProcessEntry)))])
        this.#own.add(entry);
      for (const [first, tops] of orphans) for (const top of tops) this.#stored.set(processKey(top), { tree, first });
    }
    for (const member of before.values()) this.#note(member.entry, member.tree, member.branch);
  }

  treeOfOrphan(entry: ProcessEntry): Tree | undefined {
    return this.#stored.size === 0 ? undefined : this.#stored.get(processKey(entry))?.tree;
  }

  of(entry: ProcessEntry, tree: Tree, parent: Member | undefined, isAgent: boolean): TreeBranch | undefined {
    if (this.#own.has(entry)) return undefined;
    // Where no hook has named the agent, it may be any process that is called like one, or that a launcher started.
    const isLaunched = parent?.tree === tree && parent.branch === undefined && LAUNCHER.test(parent.entry.name);
    if (tree.watched?.agentProcess === undefined && (isAgent || isLaunched)) return undefined;
    const before = this.#before.get(processKey(entry));
    const first = this.#stored.get(processKey(entry))?.first ?? { pid: entry.pid, startTime: entry.startTime };
    const inherited = parent?.tree === tree ? parent.branch : this.#byGroup.get(entry.groupId);
    const branch = (before?.tree === tree ? before.branch : undefined) ??
      inherited ??
      this.#byFirst.get(processKey(first)) ?? {
        first,
        startedAtMs: this.#listedAtMs - entry.ageMs,
        cpu: new CpuMeter(),
      };
    this.#note(entry, tree, branch);
    return branch;
  }

  #note({ groupId }: ProcessEntry, tree: Tree, branch: TreeBranch | undefined): void {
    if (branch === undefined) return;
    this.#byFirst.set(processKey(branch.first), branch);
    // Where an agent leaves its commands in its own group, that tells them apart no more than the tree does.
    if (groupId !== undefined && groupId !== (this.#listing.find(tree.root)?.groupId ?? tree.root.pid))
      this.#byGroup.set(groupId, branch);
  }
}
