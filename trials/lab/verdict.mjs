import { isSafe } from "./workloads.mjs";

const MAX_RATIO = 1.15;

export const runOf = ({ runs }, gate) => runs.find((run) => run.gate === gate);

/** The fastest cap under which every job finished and nothing was killed. */
export const bestCap = ({ runs }) =>
  runs.filter((run) => run.gate === "cap" && isSafe(run)).sort((a, b) => a.seconds - b.seconds)[0];

/** Each target for one workload's results, as `[what, isMet]`. */
export function targetsOf(result, { jobs }) {
  const { workload, guest, hold } = result;
  const learned = runOf(result, "learned");
  const ratio = learned.seconds / (bestCap(result)?.seconds ?? Infinity);
  const targets = [];
  if (jobs.every((job) => job.totalMib <= guest.totalMib / 4)) {
    targets.push(["cold: all finish, none killed", isSafe(runOf(result, "cold"))]);
  }
  targets.push(["learned: all finish, none killed", isSafe(learned)]);
  const took = `learned: ${ratio.toFixed(2)} times the best safe cap's time`;
  if (workload === "mixed") targets.push([`${took}, to be under 1`, ratio < 1]);
  else targets.push([`${took}, to be at most ${MAX_RATIO}`, ratio <= MAX_RATIO]);
  if (hold !== undefined) {
    const { psi, heldSeconds, startsWhileSevere, finished } = hold;
    targets.push([
      `severe at a PSI of ${psi}%: queue held ${heldSeconds} s, ${startsWhileSevere} starts while severe, then ${finished} of ${hold.jobs} finished`,
      heldSeconds > 0 && startsWhileSevere === 0 && isSafe(hold),
    ]);
  }
  return targets;
}
