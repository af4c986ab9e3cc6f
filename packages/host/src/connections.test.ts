import { once } from "node:events";
import { existsSync } from "node:fs";
import { connect, createServer } from "node:net";
import { networkInterfaces } from "node:os";
import { expect, onTestFinished, test } from "vitest";
import { isOwnUserAt, lsofSockets, mayBeOwnBrowserAt } from "./connections.ts";

const LSOF = ["/usr/sbin/lsof", "/usr/bin/lsof"].find(existsSync);
const hasIpv6 = Object.values(networkInterfaces()).some((each) => each.some(({ address }) => address === "::1"));
const PAIRS = [["127.0.0.1", "127.0.0.1"]];
if (hasIpv6) PAIRS.push(["::1", "::1"], ["127.0.0.1", "::ffff:127.0.0.1"], ["::ffff:127.0.0.1", "127.0.0.1"]);

async function accepted(address, called) {
  const server = createServer();
  await once(server.listen(0, address), "listening");
  const client = connect(server.address().port, called);
  const [{ localAddress, localPort, remoteAddress, remotePort }] = await once(server, "connection");
  onTestFinished(() => {
    client.destroy();
    server.close();
  });
  return { localAddress, localPort, remoteAddress, remotePort };
}

test.runIf(process.platform !== "win32").each(PAIRS)(
  "case 103: a caller of %s at %s is known by its address as well as its port",
  async (address, called) => {
    const ends = await accepted(address, called);
    for (const list of LSOF ? [undefined, lsofSockets(process.geteuid(), LSOF)] : [undefined]) {
      expect(await isOwnUserAt(ends, list)).toBe(true);
      expect(await isOwnUserAt({ ...ends, remoteAddress: "127.0.0.2" }, list)).toBe(false);
    }
  },
);

test("callers that come together share a listing, and a failed one is not kept", async () => {
  let runs = 0;
  const list = lsofSockets(0, "lsof", async () => {
    if (++runs === 1) throw new Error("timed out");
    return "p1\nn[::1]:5->[::1]:6\n";
  });
  await expect(list()).rejects.toThrow("timed out");
  const listings = await Promise.all(Array.from({ length: 100 }, list));
  expect([runs, listings[99].size]).toEqual([2, 1]);
});

test.each([
  ["this user", process.geteuid?.() ?? 0, "6.8.0-generic", true],
  ["another user", 54_321, "6.8.0-generic", false],
  ["a caller that is not listed", undefined, "6.8.0-generic", false],
  ["WSL's relay", 0, "6.6.87.2-microsoft-standard-WSL2", true],
  ["Windows, on a mirrored network", undefined, "6.6.87.2-microsoft-standard-WSL2", true],
  ["another user under WSL", 54_321, "6.6.87.2-microsoft-standard-WSL2", false],
])("case 104: whether %s may be this user's browser", async (_, uid, kernel, may) => {
  const ends = { localAddress: "127.0.0.1", localPort: 6, remoteAddress: "127.0.0.1", remotePort: 5 };
  const list = async () => new Map(uid === undefined ? [] : [["127.0.0.1 5 127.0.0.1 6", { uid }]]);
  expect(await mayBeOwnBrowserAt(ends, list, kernel)).toBe(may);
});
