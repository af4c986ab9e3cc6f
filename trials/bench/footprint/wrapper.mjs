import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { BARE_ENVIRONMENT, CLI } from "../../gateway/built-server.mjs";
import { median, ratio } from "../embedded/measure.mjs";
import { scaled } from "../load.mjs";
import { megabytes, residentBytes } from "../process-size.mjs";
import { withServer } from "../server.mjs";

const RUNS = scaled(21);
const IDLE_MS = 3000;

export const method = `the median time of ${RUNS} alternated runs of "node -e 0" and of "turngate run -- true", and the
resident memory of an idle Node and of a waiting "turngate run" after ${IDLE_MS} ms. The server has the default durability.`;

const node = (args) => spawn(process.execPath, args, { env: BARE_ENVIRONMENT, stdio: "ignore" });

const row = (measure, bare, wrapper) => ({
  measure,
  "bare Node": bare,
  turngate: wrapper,
  ratio: ratio(wrapper, bare),
});

async function durationMs(args) {
  const startedAt = performance.now();
  const [exitCode] = await once(node(args), "exit");
  if (exitCode !== 0) throw new Error(`node ${args.join(" ")} exited with ${exitCode}.`);
  return Math.round(performance.now() - startedAt);
}

async function compareTime(measure, wrapper) {
  const bare = [];
  const wrapped = [];
  for (let count = 0; count < RUNS; count++) {
    bare.push(await durationMs(["-e", "0"]));
    wrapped.push(await durationMs(wrapper));
  }
  return row(measure, median(bare), median(wrapped));
}

async function compareMemory(wrapper, server) {
  await server.call("PATCH", "/v1/settings", { paused: true });
  const children = [node(["-e", "setTimeout(() => {}, 60_000)"]), node(wrapper)];
  const exited = Promise.all(children.map((child) => once(child, "exit")));
  try {
    while ((await server.call("GET", "/v1/status")).waiting === 0) {
      if (children[1].exitCode !== null) throw new Error("turngate run ended when it should have waited.");
      await sleep(50);
    }
    await sleep(IDLE_MS);
    return row("run, RSS in MB", ...children.map(({ pid }) => megabytes(residentBytes(pid))));
  } finally {
    for (const child of children) child.kill();
    await exited;
  }
}

export const run = () =>
  withServer([], async (server) => {
    const wrapper = [CLI, "run", "--data-dir", server.dataDir, "--", "true"];
    return [await compareTime("run, ms", wrapper), await compareMemory(wrapper, server)];
  });
