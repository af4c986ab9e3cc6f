import { spawn } from "node:child_process";
import { once } from "node:events";
import { availableParallelism } from "node:os";
import { text } from "node:stream/consumers";
import { BARE_ENVIRONMENT, CLI } from "../../gateway/built-server.mjs";
import { ratio, SMOKE } from "../embedded/measure.mjs";
import { withServer } from "../server.mjs";

const CORES = availableParallelism();
const JOBS = SMOKE ? 2 : 12 * CORES;
const JOB_SECONDS = SMOKE ? [0.05] : [0.3, 2];

/** Computes until it has had so much CPU time, so that a crowded job takes longer. It prints + first and - last. */
const JOB = ["perl", "-e", '$| = 1; print "+"; until ((times)[0] >= $ARGV[0]) { $n++ for 1 .. 1e5 } print "-"'];

export const method = `${JOBS} jobs that each compute for a fixed CPU time, under "xargs -P ${CORES}" and under "turngate batch" with
pacing on and no cap. Each size gets a new server: "cold" is its first batch, and "learned" its second. Times include start-up.`;

function mostAtOnce(marks) {
  let [running, most] = [0, 0];
  for (const mark of marks) most = Math.max(most, (running += mark === "+" ? 1 : -1));
  return most;
}

async function measure([program, ...args], jobSeconds) {
  const startedAt = performance.now();
  const child = spawn(program, [...args, ...JOB], { env: BARE_ENVIRONMENT });
  child.stdin.end(`${jobSeconds}\n`.repeat(JOBS));
  const [marks, log, [exitCode]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "exit")]);
  const seconds = Number(((performance.now() - startedAt) / 1000).toFixed(2));
  if (exitCode !== 0 || marks.length !== 2 * JOBS) throw new Error(`${program} did not finish every job: ${log}`);
  return { "most at once": mostAtOnce(marks), seconds };
}

const compare = (jobSeconds) =>
  withServer(["--pace"], async ({ dataDir }) => {
    const batch = [process.execPath, CLI, "batch", "-", "--data-dir", dataDir, "--"];
    const ways = { xargs: ["xargs", "-n", "1", "-P", `${CORES}`], "batch, cold": batch, "batch, learned": batch };
    const rows = [];
    for (const [way, command] of Object.entries(ways)) {
      rows.push({ "job, s": jobSeconds, way, ...(await measure(command, jobSeconds)) });
    }
    return rows.map((row) => ({ ...row, "of xargs": ratio(row.seconds, rows[0].seconds) }));
  });

export async function run() {
  const rows = [];
  for (const jobSeconds of JOB_SECONDS) rows.push(...(await compare(jobSeconds)));
  return rows;
}
