import { spawn } from "node:child_process";
import { freePort } from "../../../packages/store/src/testing/postgres.mjs";
import { scratchFolder } from "./scratch.mjs";

/** A Redis of the benchmark's own. It logs each write and never syncs, so it survives a crash of the process only. */
export async function startRedis(keep) {
  const address = { host: "127.0.0.1", port: await freePort() };
  const network = ["--bind", address.host, "--port", String(address.port)];
  const storage = ["--dir", scratchFolder(keep), "--save", "", "--appendonly", "yes", "--appendfsync", "no"];
  const server = spawn("redis-server", [...network, ...storage, "--auto-aof-rewrite-percentage", "0"], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  const closed = new Promise((resolve) => server.once("close", resolve));
  const kill = () => server.kill("SIGKILL");
  process.once("exit", kill);
  keep({ close: () => kill() && closed });

  // Its own word, not an open port: that could be another program's.
  await new Promise((resolve, reject) => {
    let log = "";
    server.stdout.on("data", (text) => {
      log += text;
      if (log.includes("Ready to accept connections")) resolve();
    });
    server.once("error", (cause) => reject(new Error("This benchmark needs redis-server on the PATH.", { cause })));
    closed.then(() => reject(new Error(`Redis did not start:\n${log}`)));
  });
  return address;
}
