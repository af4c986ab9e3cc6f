import type { ProcessIdentity } from "@turngate/contracts";
import type { Scheduler } from "@turngate/scheduler";
import type { Core } from "./core.ts";

/** The ids of tickets that lived inside an embedding process that has died, and left no process of their own. */
export async function strandedTickets(core: Core, scheduler: Scheduler): Promise<string[]> {
  const verdicts = new Map<string, Promise<boolean>>();
  const isAlive = (process: ProcessIdentity): Promise<boolean> => {
    const key = `${process.pid} ${process.startTime}`;
    const verdict = verdicts.get(key) ?? core.isAlive(process);
    verdicts.set(key, verdict);
    return verdict;
  };
  const stranded: string[] = [];
  for (const { id, isStarted, progress } of scheduler.turns.values()) {
    if (progress.embeddedIn === undefined || (await isAlive(progress.embeddedIn))) continue;
    if (!isStarted || progress.process === undefined || !(await isAlive(progress.process))) stranded.push(id);
  }
  // Children first, so that each ends `lost` rather than cancelled by its parent's end.
  return stranded.reverse();
}
