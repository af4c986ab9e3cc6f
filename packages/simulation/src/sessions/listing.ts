import type { Branch, GuardTarget, HostOrders, ProcessReport, ProcessTree, Unowned } from "@turngate/contracts";
import { type Process, type ProcessTable, sum } from "./processes.ts";

/** One look at the processes. Each counts toward the nearest process above it that the orders name. */
export class Listing {
  readonly roots: ReadonlySet<Process>;
  readonly report: ProcessReport;
  /** The truth at that moment: each living process's size, and the agents and helpers that had made themselves known. */
  readonly sizes: ReadonlyMap<Process, number>;
  readonly residents: ReadonlySet<Process>;
  private readonly table: ProcessTable;

  constructor(table: ProcessTable, { measure, watch, isCloseLook }: HostOrders) {
    const { living } = table;
    const named = [...watch.map(({ process }) => process), ...measure.map(([, process]) => process)];
    this.table = table;
    this.roots = new Set(named.map((identity) => table.find(identity)));
    this.sizes = new Map(living.map((process) => [process, process.bytes]));
    this.residents = new Set(living.filter((process) => process.isResident));
    const trees = [...this.roots].map((root) => this.treeOf(root));
    this.report = { ageMs: 0, ageErrorMs: 10, trees, unowned: isCloseLook ? this.unowned() : undefined };
  }

  /** The listed processes at and beneath this one that still live, but for those of other roots. */
  membersOf(top: Process): Process[] {
    return top.family(this.roots).filter((process) => this.sizes.has(process));
  }

  topOf({ root, branch }: GuardTarget): Process {
    return this.table.find(branch ?? root);
  }

  rootOf(process: Process | undefined): Process | undefined {
    return process === undefined || this.roots.has(process) ? process : this.rootOf(process.origin);
  }

  private treeOf({ identity, isAlive, startedAtMs, bytes, children }: Process): ProcessTree {
    const branches = children.flatMap((child) => (this.roots.has(child) ? [] : (this.branchOf(child) ?? [])));
    const ageMs = this.table.nowMs - startedAtMs;
    return { ...identity, isAlive, ageMs, bytes: isAlive ? bytes : 0, cores: 0, branches };
  }

  private branchOf(top: Process): Branch | undefined {
    const family = this.membersOf(top);
    if (family.length === 0) return undefined;
    return {
      ...top.identity,
      name: top.role,
      ageMs: this.table.nowMs - top.startedAtMs,
      bytes: sum(family, "bytes"),
      cores: sum(family, "coresInUse"),
      cpuMs: sum(family, "cpuMs"),
      orphans: family.filter((each) => each !== top && !each.origin?.isAlive).map(({ identity }) => identity),
    };
  }

  private unowned(): Unowned {
    const others = this.table.living.filter((process) => this.rootOf(process) === undefined);
    const programs = others
      .map(({ role, bytes }) => ({ name: role, count: 1, bytes, largestBytes: bytes, cores: 0 }))
      .sort((a, b) => b.bytes - a.bytes);
    return { bytes: sum(others, "bytes"), cores: 0, programs: programs.slice(0, 5) };
  }
}
