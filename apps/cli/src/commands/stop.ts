import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { defaultDataDir, sendToAnyVersion } from "@turngate/gate";
import { processes } from "@turngate/host";
import { defineCommand } from "../arguments.ts";
import { answeringServer } from "../background/detach.ts";
import { setWanted } from "../background/revival.ts";
import { print } from "../terminal/output.ts";
import { plain } from "../terminal/text.ts";

const STOP_TIMEOUT_MS = 30_000;
const POLL_MS = 25;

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
