import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { refusalInside } from "@turngate/contracts";
import { defaultDataDir, sendToAnyVersion } from "@turngate/gate";
import { processes } from "@turngate/host";
import { defineCommand } from "../arguments.ts";
import { answeringServer } from "../background/detach.ts";
import { setWanted } from "../background/revival.ts";
import { withTransport } from "../connection.ts";
import { print } from "../terminal/output.ts";
import { plain } from "../terminal/text.ts";

const STOP_TIMEOUT_MS = 30_000;
const ASK_TIMEOUT_MS = 2000;
const POLL_MS = 25;

/** Stopping is a signal and no call, so the server cannot refuse it. One that cannot be asked is stopped all the same. */
async function refuseInsideWork(dataDir: string): Promise<void> {
  const label = await withTransport({ "data-dir": dataDir }, async (transport) => {
    const signal = AbortSignal.timeout(ASK_TIMEOUT_MS);
    if ((await transport.call("settings", {}, { signal })).agentsMayOperate) return null;
    const turnId = process.env.TURNGATE_TURN_ID || undefined;
    return (await transport.call("owner", { pid: process.pid, turnId }, { signal })).label;
  }).catch(() => null);
  if (label !== null) throw refusalInside(label);
}

export const command = defineCommand(
  {
    name: "stop",
    usage: ["[OPTIONS]"],
    description: "Closes this machine's server cleanly, and returns once it has ended. The queue is kept.",
    flags: { "data-dir": { value: "DIR", help: "The server's data directory (or set TURNGATE_DATA_DIR)" } },
    operands: "none",
  },
  async (flags) => {
    const dataDir = resolve(flags["data-dir"] ?? defaultDataDir());
    await refuseInsideWork(dataDir);
    setWanted(dataDir, false);
    // Stopping an older server is how it is upgraded.
    const server = await answeringServer(dataDir, sendToAnyVersion);
    const identity = server && (await processes.identify(server.pid));
    if (!identity) {
      print(plain(`No server is running for ${dataDir}.`));
      return 0;
    }
    process.kill(identity.pid, "SIGTERM");
    const deadline = AbortSignal.timeout(STOP_TIMEOUT_MS);
    while (await processes.isAlive(identity)) {
      if (deadline.aborted)
        throw new Error(`Process ${identity.pid} is still closing after ${STOP_TIMEOUT_MS / 1000} s.`);
      await sleep(POLL_MS);
    }
    print(`Stopped the server at ${server.url}.`);
    return 0;
  },
);
