import type { ProcessIdentity } from "@turngate/contracts";

export interface ProcessEntry extends ProcessIdentity {
  parentPid: number;
  state: "running" | "stopped" | "dead";
  name: string;
  ageMs: number;
  /** The CPU time of the process itself, and of the children that it has waited for. */
  cpuMs: number;
  childrenCpuMs: number;
  /** `ps` tells a session only of its leader, and Windows has neither sessions nor groups. */
  sessionId?: number;
  groupId?: number;
  /** Whether it has forked and not called exec, and so may share pages with its parent. */
  isFork?: boolean;
  /** All that it has in memory, mapped files too. */
  residentBytes?: number;
  terminal?: string;
}

/** The methods reject when the table cannot be read, which is not the same as a process being gone. */
export interface ProcessTable {
  /** A process may have started this much later than its age says. */
  ageErrorMs: number;
  /** A listing runs a program. Then there is at most one a second, and none while the host is idle. */
  isCostly: boolean;
  /** With `pids`, it may leave out all others. */
  list(pids?: readonly number[]): Promise<ProcessEntry[]>;
  /** The memory of each of these listed processes; `null` for one that has ended since. `isUrgent`: memory is short. */
  sizes(entries: readonly ProcessEntry[], isUrgent?: boolean): Promise<(number | null)[]>;
  /** The variables that a process started with, as `NAME=value`; `undefined` when they cannot be read. */
  environmentOf(pid: number): Promise<string[] | undefined>;
  /** The words that each of these processes started with, where they can be read. It never rejects. */
  commandLinesOf?(pids: readonly number[]): Promise<Map<number, string[]>>;
}

export function variableIn(environment: readonly string[] | undefined, name: string): string | undefined {
  return environment?.find((text) => text.startsWith(`${name}=`))?.slice(name.length + 1);
}

export function stateOf(letters: string): ProcessEntry["state"] {
  if (/^[ZX]/.test(letters)) return "dead";
  return /^[Tt]/.test(letters) ? "stopped" : "running";
}

/** One reading of the process table. */
export class Listing {
  readonly byPid: ReadonlyMap<number, ProcessEntry>;
  readonly #children = new Map<number, ProcessEntry[]>();

  constructor(entries: readonly ProcessEntry[]) {
    this.byPid = new Map(entries.map((entry) => [entry.pid, entry]));
    for (const entry of entries) {
      const parent = this.parentOf(entry);
      if (parent === undefined) continue;
      const siblings = this.#children.get(parent.pid);
      if (siblings) siblings.push(entry);
      else this.#children.set(parent.pid, [entry]);
    }
  }

  find({ pid, startTime }: ProcessIdentity): ProcessEntry | undefined {
    const entry = this.byPid.get(pid);
    return entry?.startTime === startTime ? entry : undefined;
  }

  parentOf(entry: ProcessEntry): ProcessEntry | undefined {
    const parent = this.byPid.get(entry.parentPid);
    // Windows keeps a dead parent's pid on its children, so one older than its "parent" is a stranger.
    const isStranger = process.platform === "win32" && entry.startTime < (parent?.startTime ?? "");
    return parent === entry || isStranger ? undefined : parent;
  }

  childrenOf(entry: ProcessEntry): readonly ProcessEntry[] {
    return this.#children.get(entry.pid) ?? [];
  }

  /** The process and its ancestors, nearest first. */
  lineOf(entry: ProcessEntry): ProcessEntry[] {
    const line = new Set([entry]);
    for (const at of line) line.add(this.parentOf(at) ?? at);
    return [...line];
  }

  /** The pids of this process, its ancestors and init. */
  ownLine(): Set<number> {
    const line = new Set([process.pid, process.ppid]);
    for (const pid of line) line.add(this.byPid.get(pid)?.parentPid ?? pid);
    return line.add(1);
  }
}
