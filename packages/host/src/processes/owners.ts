import { type Ends, usersByLsofAt } from "../connections.ts";
import { isBeyondCaller as isBeyondCallerByProcfs } from "../linux/peers.ts";
import { type RunProgram, runProgram } from "../run-program.ts";

async function ownerOf(pid: number, run: RunProgram): Promise<number | undefined> {
  const rows = (await run("/bin/ps", ["-A", "-o", "pid=", "-o", "ruid="])).matchAll(/^ *(\d+) +(-?\d+) *$/gm);
  const uid = [...rows].find((row) => Number(row[1]) === pid)?.[2];
  return uid === undefined ? undefined : Number(uid);
}

/** For systems without `/proc`. What cannot be told, as on Windows, counts against the caller. */
export async function isBeyondCallerByPs(ports: Ends, pid: number, run: RunProgram = runProgram): Promise<boolean> {
  try {
    const owner = await ownerOf(pid, run);
    const mayKill = (uid: number | undefined): boolean => uid === 0 || uid === owner;
    if (owner === undefined || !mayKill(process.geteuid?.())) return false;
    const callers = await usersByLsofAt(ports, run);
    return callers.length === 0 || !callers.every(mayKill);
  } catch {
    return true;
  }
}

/** Whether this process could kill `pid` although the user at the far end of the connection could not. */
export function isBeyondCaller(ports: Ends, pid: number): Promise<boolean> {
  return process.platform === "linux" ? isBeyondCallerByProcfs(ports, pid) : isBeyondCallerByPs(ports, pid);
}
