import { readFile } from "node:fs/promises";
import { SocketAddress } from "node:net";
import { endianness, release } from "node:os";
import { type RunProgram, runProgram } from "./run-program.ts";

/** The ends of a TCP connection, as the socket that accepted it names them. */
export interface Ends {
  localAddress?: string | undefined;
  localPort?: number | undefined;
  remoteAddress?: string | undefined;
  remotePort?: number | undefined;
}

/** The socket at the far end of a connection within this machine. */
interface FarEnd {
  uid: number;
  /** Only on Linux. */
  inode?: string;
}

/** Sockets by their own end and their peer's. `undefined` where the system lists none. */
export type ListSockets = () => Promise<ReadonlyMap<string, FarEnd> | undefined>;

/** One spelling for an address, whichever family's socket has it. */
function endOf(address = "", port: number | string | undefined): string {
  return `${address.replace(/^\[|\]$/g, "").replace(/^::(ffff:)?(?=\d+\.)/, "")} ${port}`;
}

/** A listing is costly, so all who ask while one is under way share the next, which is sure to have their sockets. */
function shared(list: ListSockets): ListSockets {
  let last: Promise<unknown> = Promise.resolve();
  let next: ReturnType<ListSockets> | undefined;
  return () => {
    if (next !== undefined) return next;
    next = last.then(() => {
      next = undefined;
      return list();
    });
    last = next.catch(() => undefined);
    return next;
  };
}

/** The kernel prints an address in hexadecimal, as words in the machine's byte order. */
function endInProcfs(text: string): string {
  const [hex = "", port = ""] = text.split(":");
  const bytes = Buffer.from(hex, "hex");
  if (endianness() === "LE") bytes.swap32();
  const groups = bytes.toString("hex").replace(/(.{4})(?!$)/g, "$1:");
  const address = bytes.length === 4 ? bytes.join(".") : new SocketAddress({ address: groups, family: "ipv6" }).address;
  return endOf(address, Number.parseInt(port, 16));
}

/** A kernel without IPv6 has no table for it. Any other failure must not be taken for a system that cannot tell. */
function readTable(name: string): Promise<string> {
  return readFile(`/proc/net/${name}`, "utf8").catch((cause: NodeJS.ErrnoException) => {
    if (cause.code === "ENOENT" || cause.code === "EACCES") return "";
    throw cause;
  });
}

/** Sockets that no process holds any more have inode 0, and seem to be root's. */
const OPEN_SOCKET = /^ *\d+: (\S+) (\S+)(?: +\S+){4} +(\d+) +\d+ +([1-9]\d*)/gm;

export const procfsSockets: ListSockets = shared(async () => {
  const rows = [...(await Promise.all(["tcp", "tcp6"].map(readTable))).join("").matchAll(OPEN_SOCKET)];
  if (rows.length === 0) return undefined;
  return new Map(
    rows.map(([, own = "", peer = "", uid, inode = ""]) => [
      `${endInProcfs(own)} ${endInProcfs(peer)}`,
      { uid: Number(uid), inode },
    ]),
  );
});

const LSOF = process.platform === "darwin" ? "/usr/sbin/lsof" : "lsof";

/** The sockets that `selection` picks, each with its holder's user. One that several processes hold comes once for each. */
async function askLsof(selection: string[], lsof: string, run: RunProgram): Promise<[string, FarEnd][]> {
  const holders = (await run(lsof, ["-nPwb", "-a", ...selection, "-Fun"])).split(/^p/m);
  return holders.flatMap((holder) => {
    const uid = Number(/^u(\d+)$/m.exec(holder)?.[1]);
    return [...holder.matchAll(/^n(\S+):(\d+)->(\S+):(\d+)$/gm)].map(
      ([, own, port, peer, peerPort]): [string, FarEnd] => [`${endOf(own, port)} ${endOf(peer, peerPort)}`, { uid }],
    );
  });
}

/** Lists only one user's sockets, which takes no privilege. */
export function lsofSockets(uid: number, lsof = LSOF, run: RunProgram = runProgram): ListSockets {
  return shared(async () => new Map(await askLsof(["-u", String(uid), "-iTCP"], lsof, run)));
}

function farKeyOf(ends: Ends): string {
  return `${endOf(ends.remoteAddress, ends.remotePort)} ${endOf(ends.localAddress, ends.localPort)}`;
}

/** The users that hold the far end of a connection within this machine. Only root sees those of others. */
export async function usersByLsofAt(ends: Ends, run: RunProgram): Promise<number[]> {
  const sockets = await askLsof([`-iTCP:${ends.remotePort}`], LSOF, run);
  return sockets.filter(([key]) => key === farKeyOf(ends)).map(([, { uid }]) => uid);
}

/** `null` if the list lacks it, as when the caller has hung up, and `undefined` where the system lists no sockets. */
export async function farEndOf(ends: Ends, list: ListSockets): Promise<FarEnd | null | undefined> {
  const key = farKeyOf(ends);
  // A table that changes while it is read may skip a row.
  for (let tries = 0; tries < 3; tries++) {
    const sockets = await list();
    if (sockets === undefined || sockets.has(key)) return sockets?.get(key);
  }
  return null;
}

const OWN_UID = process.geteuid?.() ?? 0;
const SYSTEM_SOCKETS: Partial<Record<NodeJS.Platform, ListSockets>> = {
  linux: procfsSockets,
  darwin: lsofSockets(OWN_UID),
};

/** Whether this process's user holds the far end of a loopback connection. `undefined` where the system cannot tell. */
export async function isOwnUserAt(ends: Ends, list = SYSTEM_SOCKETS[process.platform]): Promise<boolean | undefined> {
  const farEnd = list && (await farEndOf(ends, list));
  return farEnd === undefined ? undefined : farEnd?.uid === OWN_UID;
}

/**
 * Whether the far end of a loopback connection may be this user's browser, which it may wherever the system cannot tell.
 * Under WSL the browser is a Windows program, whose connection root relays, or which has no socket on this side.
 */
export async function mayBeOwnBrowserAt(
  ends: Ends,
  list = SYSTEM_SOCKETS[process.platform],
  kernel = release(),
): Promise<boolean> {
  const farEnd = list && (await farEndOf(ends, list));
  if (farEnd === null) return /microsoft/i.test(kernel);
  return farEnd === undefined || farEnd.uid === OWN_UID || farEnd.uid === 0;
}
