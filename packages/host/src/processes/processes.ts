import type { ProcessIdentity } from "@turngate/contracts";
import { Pauser } from "../pausing/pauser.ts";
import type { Processes } from "../sensors.ts";
import { ancestorsOf } from "./ancestors.ts";
import { Forest } from "./forest.ts";
import { Measurer } from "./measure.ts";
import { macosTable, psTable, windowsTable } from "./portable-tables.ts";
import type { ProcessTable } from "./process-table.ts";
import { procfsTable } from "./procfs-table.ts";
import { signalTree } from "./signal-tree.ts";

export function processTableOf(platform: NodeJS.Platform): ProcessTable {
  if (platform === "linux") return procfsTable();
  if (platform === "darwin") return macosTable();
  return platform === "win32" ? windowsTable() : psTable();
}

const lookups = openProcesses();

/** These remember nothing. Whoever measures opens processes of its own, which remember its turns. */
export const processes: Pick<Processes, "identify" | "isAlive" | "killTree"> = {
  identify: lookups.identify,
  isAlive: lookups.isAlive,
  killTree: (...given) => openProcesses().killTree(...given),
};

/** `isAgent` knows a coding agent by the name of its program, script or package. */
export function openProcesses(
  table: ProcessTable = processTableOf(process.platform),
  isAgent: (name: string) => boolean = () => false,
): Processes {
  const forest = new Forest(table, isAgent);
  const measurer = new Measurer(table, forest);
  const pauser = new Pauser(forest, table);
  let latest: Promise<unknown> = Promise.resolve();
  function inOrder<T>(work: () => Promise<T>): Promise<T> {
    const result = latest.then(() => pauser.keepDuring(work));
    latest = result.catch(() => undefined);
    return result;
  }

  async function identify(pid: number): Promise<ProcessIdentity | null> {
    // To kill(2), zero and negative pids mean whole groups.
    if (!Number.isSafeInteger(pid) || pid <= 0) return null;
    const entry = (await table.list([pid])).find((listed) => listed.pid === pid);
    return entry === undefined || entry.state === "dead" ? null : { pid, startTime: entry.startTime };
  }
  return {
    identify,
    isAlive: async ({ pid, startTime }) => (await identify(pid))?.startTime === startTime,
    ancestorsOf: (pid) => ancestorsOf(pid, table, forest),
    measure: (watch) => inOrder(() => measurer.measure(watch)).catch(() => ({ trees: [], gone: [] })),
    guard: (orders) => inOrder(() => pauser.apply(orders)).catch(() => undefined),
    killTree: (root, whileStopped, turnId) =>
      inOrder(() =>
        signalTree(forest, forest.treeOf(root, turnId), { signal: "SIGKILL", daemons: true, whileStopped }),
      ),
    follow(root, turnId) {
      const tree = (): ReturnType<Forest["treeOf"]> => forest.treeOf(root, turnId);
      return {
        signal: (signal) => inOrder(() => signalTree(forest, tree(), { signal, daemons: false })),
        isGone: () =>
          inOrder(async () => {
            const followed = tree();
            await forest.update();
            return followed.isGone;
          }),
      };
    },
  };
}
