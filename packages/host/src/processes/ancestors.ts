import { type Ancestor, processKey } from "@turngate/contracts";
import type { Forest } from "./forest.ts";
import type { ProcessEntry, ProcessTable } from "./process-table.ts";

const MAX_ANCESTORS = 128;
/** A listing that is this young still tells who is whose parent. */
const TRUSTED_MS = 2000;

/**
 * A process and those above it, nearest first. Above an orphan that is known to be a tree's come its branch and that
 * tree's agent, as if its parents had lived. It asks for each process singly until the last listing knows one.
 */
export async function ancestorsOf(pid: number, table: ProcessTable, forest: Forest): Promise<Ancestor[]> {
  const line: Ancestor[] = [];
  const sinceListingMs = performance.now() - forest.listedAtMs;
  const find = async (wanted: number): Promise<ProcessEntry | undefined> => {
    const listed = table.isCostly && sinceListingMs < TRUSTED_MS ? forest.listing.byPid.get(wanted) : undefined;
    if (listed !== undefined) return { ...listed, ageMs: listed.ageMs + sinceListingMs };
    return (await table.list([wanted])).find((entry) => entry.pid === wanted);
  };
  for (let next = pid; next > 1 && line.length < MAX_ANCESTORS; ) {
    const entry = await find(next);
    if (entry === undefined || line.some((each) => each.pid === entry.pid)) break;
    line.push({ pid: entry.pid, startTime: entry.startTime, ageMs: Math.round(entry.ageMs) });
    next = entry.parentPid;
    const { tree, branch } = forest.members.get(processKey(entry)) ?? {};
    if (!branch || !tree?.watched || tree.members.some((member) => member.entry.pid === next)) continue;
    const agent = tree.watched.agentProcess ?? tree.root;
    if (branch.first.pid !== entry.pid)
      line.push({ ...branch.first, ageMs: Math.round(performance.now() - branch.startedAtMs) });
    if (forest.listing.find(agent)) next = agent.pid;
  }
  return line;
}
