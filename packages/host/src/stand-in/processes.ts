import type {
  Branch,
  GuardTarget,
  HostReadings,
  ProcessIdentity,
  ProcessTree,
  Program,
  Signalled,
} from "@turngate/contracts";
import type { Processes as RealProcesses } from "../sensors.ts";

type Uses = Required<HostReadings>["processes"];
type Processes = Pick<RealProcesses, "identify" | "isAlive" | "ancestorsOf" | "measure" | "guard" | "killTree">;

const sumOf = (values: number[]): number => values.reduce((sum, value) => sum + value, 0);

/** A table of processes that are only numbers. What the gate would signal is noted, and nothing is. */
export class StandInProcesses implements Processes {
  private uses: Uses = {};
  /** How often each pid has ended, which stands for its start time: one that comes back is another process. */
  private readonly endings = new Map<number, number>();
  private readonly dead = new Set<number>();
  private readonly killed = new Set<number>();
  private paused: number[] = [];
  private readonly lives = new Map<number, { startedAtMs: number; cpuMs: number }>();
  private children = new Map<number | undefined, number[]>();
  private roots = new Set<number>();
  private setAtMs = 0;
  private readonly nowMs: () => number;

  constructor(nowMs: () => number) {
    this.nowMs = nowMs;
  }

  set(uses: Uses): void {
    const nowMs = this.nowMs();
    for (const [pid, life] of this.lives) {
      life.cpuMs += (this.uses[pid]?.cores ?? 0) * (nowMs - this.setAtMs);
      if (pid in uses) continue;
      this.lives.delete(pid);
      this.end(pid);
    }
    this.children = new Map();
    for (const pid of Object.keys(uses).map(Number)) {
      const parent = uses[pid]?.parent;
      if (!this.children.get(parent)?.push(pid)) this.children.set(parent, [pid]);
      if (this.lives.has(pid)) continue;
      this.lives.set(pid, { startedAtMs: nowMs, cpuMs: 0 });
      this.dead.delete(pid);
    }
    [this.uses, this.setAtMs] = [uses, nowMs];
  }

  signalled(): Signalled {
    return { paused: this.paused.filter((pid) => !this.dead.has(pid)).sort((a, b) => a - b), killed: [...this.killed] };
  }

  identify: Processes["identify"] = async (pid) => (this.dead.has(pid) ? null : this.identityOf(pid));
  isAlive: Processes["isAlive"] = async (process) => this.exists(process);
  ancestorsOf: Processes["ancestorsOf"] = async () => [];

  measure: Processes["measure"] = async ({ measure: turns, watch = [], isCloseLook }) => {
    const roots = new Map(
      [...turns.map(([, root]) => root), ...watch.map(({ process }) => process)].map((root) => [root.pid, root]),
    );
    this.roots = new Set(roots.keys());
    const trees = new Map(Array.from(roots, ([pid, root]) => [pid, this.treeOf(root)]));
    const whole = (tree: ProcessTree, figure: "bytes" | "cores"): number =>
      tree[figure] + sumOf(tree.branches.map((branch) => branch[figure]));
    const unowned = isCloseLook ? this.unowned() : undefined;
    return {
      gone: turns.flatMap(([, process]) => (this.exists(process) ? [] : process)),
      trees: turns.flatMap(([id, process]): [string, number, number][] => {
        const tree = this.exists(process) && process.pid in this.uses ? trees.get(process.pid) : undefined;
        return tree ? [[id, Math.round(whole(tree, "bytes")), whole(tree, "cores")]] : [];
      }),
      processes: () => ({ ageMs: 0, ageErrorMs: 0, trees: [...trees.values()], unowned }),
    };
  };

  guard: Processes["guard"] = async (orders) => {
    this.paused = orders?.paused.flatMap(({ root, branch }: GuardTarget) => this.familyOf((branch ?? root).pid)) ?? [];
  };

  killTree: Processes["killTree"] = async (process) => {
    const pids = this.exists(process) ? this.familyOf(process.pid, false) : [];
    for (const pid of pids) {
      this.killed.add(pid);
      this.end(pid);
    }
    return pids.length;
  };

  /** A living process and its descendants. Those that are watched by themselves are trees of their own. */
  private familyOf(pid: number, stopsAtRoots = true): number[] {
    const family = new Set([pid]);
    for (const each of family)
      for (const child of this.children.get(each) ?? [])
        if (!(stopsAtRoots && this.roots.has(child))) family.add(child);
    return [...family].filter((each) => !this.dead.has(each));
  }

  private useOf(pids: number[]): { bytes: number; cores: number } {
    const sum = (figure: "bytes" | "cores"): number => sumOf(pids.map((pid) => this.uses[pid]?.[figure] ?? 0));
    return { bytes: Math.round(sum("bytes")), cores: sum("cores") };
  }

  private treeOf(root: ProcessIdentity): ProcessTree {
    const isAlive = this.exists(root);
    const ageMsOf = (pid: number): number => this.nowMs() - (this.lives.get(pid)?.startedAtMs ?? this.nowMs());
    const branches = (this.children.get(root.pid) ?? []).flatMap((pid): Branch[] => {
      const family = this.roots.has(pid) ? [] : this.familyOf(pid);
      if (family.length === 0) return [];
      const cpuMs = sumOf(family.map((each) => this.lives.get(each)?.cpuMs ?? 0));
      return [
        {
          ...this.identityOf(pid),
          ...this.useOf(family),
          name: this.nameOf(pid),
          ageMs: ageMsOf(pid),
          cpuMs,
          orphans: [],
        },
      ];
    });
    return { ...root, ...this.useOf(isAlive ? [root.pid] : []), isAlive, ageMs: ageMsOf(root.pid), branches };
  }

  private unowned(): { bytes: number; cores: number; programs: Program[] } {
    const owned = new Set([...this.roots].flatMap((pid) => this.familyOf(pid)));
    const pids = [...this.lives.keys()].filter((pid) => !owned.has(pid) && !this.dead.has(pid));
    const programs = pids.map((pid) => ({
      ...this.useOf([pid]),
      name: this.nameOf(pid),
      count: 1,
      largestBytes: this.useOf([pid]).bytes,
    }));
    return { ...this.useOf(pids), programs: programs.sort((a, b) => b.bytes - a.bytes).slice(0, 5) };
  }

  private nameOf(pid: number): string {
    return this.uses[pid]?.name ?? `process ${pid}`;
  }

  private identityOf(pid: number): ProcessIdentity {
    return { pid, startTime: String(this.endings.get(pid) ?? 0) };
  }

  private exists({ pid, startTime }: ProcessIdentity): boolean {
    return !this.dead.has(pid) && startTime === this.identityOf(pid).startTime;
  }

  private end(pid: number): void {
    if (this.dead.has(pid)) return;
    this.dead.add(pid);
    this.endings.set(pid, (this.endings.get(pid) ?? 0) + 1);
  }
}
