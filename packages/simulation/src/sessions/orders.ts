import type { HostOrders } from "@turngate/contracts";
import { Violation } from "../scenario.ts";
import type { Process } from "./processes.ts";
import type { World } from "./world.ts";

/** Whether an operator has asked for this process's end, by the truth. */
function mayKill(process: Process): boolean {
  const { owners, origin, startedFor, isCleaned } = process;
  if (isCleaned || startedFor?.isForced || startedFor?.hasForcedTool) return true;
  const known = owners.filter(({ isKnown }) => isKnown);
  if (known.length > 0 && known.every(({ isForced }) => isForced)) return true;
  // The turn of a `turngate run` speaks for the agent that it runs.
  if (origin?.role === "run" && owners[0]?.isForced) return true;
  return origin !== undefined && mayKill(origin);
}

/** The one place where the scheduler's orders are judged, and reach processes. */
export function carryOut(world: World, { kill }: HostOrders): void {
  for (const [ownerId, identity] of kill) {
    const process = world.table.find(identity);
    if (!process.isAlive) continue;
    if (!mayKill(process))
      throw new Violation("kill", `${process.role} ${identity.pid} is killed for ${ownerId}, which nobody asked for`);
    world.note("the host kills", identity.pid);
    for (const each of process.family()) world.exit(each);
  }
}
