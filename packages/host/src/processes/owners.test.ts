import { afterEach, expect, test, vi } from "vitest";
import { isBeyondCallerByPs } from "./owners.ts";

const [ROOT, ADA, BOB] = [0, 501, 502];
const PS = `    1     ${ROOT}\n  410   ${ADA}\n  420   ${BOB}\n  430    -2\n`;
const PORTS = { localAddress: "127.0.0.1", localPort: 7717, remoteAddress: "127.0.0.1", remotePort: 50_123 };

/** Stand-ins for `ps` and `lsof`. The server's own end of the connection is listed too. */
function asks(server: number, caller: number | undefined, pid: number): Promise<boolean> {
  vi.spyOn(process, "geteuid").mockReturnValue(server);
  const own = `p90\nu${server}\nf21\nn127.0.0.1:7717->127.0.0.1:50123\n`;
  const far = caller === undefined ? "" : `p91\nu${caller}\nf4\nn127.0.0.1:50123->127.0.0.1:7717\n`;
  return isBeyondCallerByPs(PORTS, pid, async (file) => (file.endsWith("/ps") ? PS : own + far));
}

afterEach(() => void vi.restoreAllMocks());

test.each([
  ["its own process", ROOT, ADA, 410, false],
  ["another user's", ROOT, ADA, 420, true],
  ["root's", ROOT, ADA, 1, true],
  ["nobody's", ROOT, ADA, 430, true],
  ["anyone's, as root", ROOT, ROOT, 420, false],
  ["its own, to a server of its own", ADA, ADA, 410, false],
  ["the server's user's, unseen by that user", ADA, undefined, 410, true],
  ["one that the server cannot kill either", ADA, undefined, 420, false],
  ["one that has ended", ROOT, ADA, 41, false],
])("case 106: off Linux, a caller names %s", async (_, server, caller, pid, isRefused) => {
  expect(await asks(server, caller, pid)).toBe(isRefused);
});

test("case 106: where the owner cannot be told, the caller is refused", async () => {
  expect(await isBeyondCallerByPs(PORTS, 410, () => Promise.reject(new Error("ENOENT")))).toBe(true);
});
