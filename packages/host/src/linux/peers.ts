import { readdir, readFile, readlink } from "node:fs/promises";
import { type Ends, farEndOf, procfsSockets } from "../connections.ts";
import { variableIn } from "../processes/process-table.ts";
import { procfsTable } from "../processes/procfs-table.ts";

/** A process that was started within a turn. */
export interface TurnProcess {
  turnId: string;
  args: string[];
}

export interface Peer {
  pid: number;
  turnId: string | undefined;
  program: string;
  args: string[];
}

const textOf = (path: string): Promise<string> => readFile(path, "utf8").catch(() => "");
const namesIn = (path: string): Promise<string[]> => readdir(path).catch(() => []);
const turnIdOf = async (pid: number): Promise<string | undefined> =>
  variableIn(await procfsTable().environmentOf(pid), "TURNGATE_TURN_ID");

/** `undefined` outside a turn, for another user's process, and without `/proc`. */
export async function turnProcessOf(pid: number): Promise<TurnProcess | undefined> {
  const turnId = await turnIdOf(pid);
  return turnId ? { turnId, args: (await textOf(`/proc/${pid}/cmdline`)).split("\0").slice(1) } : undefined;
}

/** Whether this process could kill `pid` although the user at the far end could not. False without `/proc`. */
export async function isBeyondCaller(ends: Ends, pid: number): Promise<boolean> {
  const owner = /^Uid:\s+(\d+)/m.exec(await textOf(`/proc/${pid}/status`))?.[1];
  const mayKill = (uid: number | undefined): boolean => uid === 0 || uid === Number(owner);
  if (owner === undefined || !mayKill(process.geteuid?.())) return false;
  const caller = await farEndOf(ends, procfsSockets);
  return caller !== undefined && !mayKill(caller?.uid);
}

/** Every process, newest first. The turn is known only for this user's. */
export async function* eachProcess(): AsyncGenerator<Peer> {
  const pids = (await namesIn("/proc")).map(Number).filter(Number.isInteger);
  for (const pid of pids.sort((a, b) => b - a)) {
    const [turnId, line] = await Promise.all([turnIdOf(pid), textOf(`/proc/${pid}/cmdline`)]);
    const [program = "", ...args] = line.split("\0");
    yield { pid, turnId: turnId || undefined, program, args };
  }
}

/** The process at the far end of a TCP connection within this machine, if it is one that `isWanted`. */
export async function processAt(ends: Ends, isWanted: (peer: Peer) => boolean): Promise<Peer | undefined> {
  const inode = (await farEndOf(ends, procfsSockets))?.inode;
  if (inode === undefined) return undefined;
  for await (const peer of eachProcess()) {
    if (!isWanted(peer)) continue;
    const folder = `/proc/${peer.pid}/fd`;
    const links = await Promise.all(
      (await namesIn(folder)).map((name) => readlink(`${folder}/${name}`).catch(() => "")),
    );
    if (links.includes(`socket:[${inode}]`)) return peer;
  }
  return undefined;
}
