import { isSafe, WORKLOADS } from "./workloads.mjs";

const runOf = ({ runs }, gate, cap) => runs.find((run) => run.gate === gate && run.cap === cap);

/** The fastest cap under which every command finished and nothing was killed. No gate counts, as a cap of every agent. */
export function bestCap({ workload, runs }) {
  const caps = runs.filter((run) => (run.gate === "cap" || run.gate === "none") && isSafe(run));
  const [best] = caps.sort((a, b) => a.seconds - b.seconds);
  return best && { ...best, cap: best.cap ?? WORKLOADS[workload].agents.length };
}

export const titleOf = ({ workload, hasSwap }) => `${WORKLOADS[workload].title}, ${hasSwap ? "with" : "no"} swap`;

/** The runs that are shown, as `[label, run]`. */
export function shownRuns(result) {
  const best = bestCap(result);
  return [
    ["No gate", runOf(result, "none")],
    ["earlyoom", runOf(result, "earlyoom")],
    ["One at a time", runOf(result, "cap", 1)],
    [`Best safe cap (${best?.cap})`, best],
    ["turngate, guard off", runOf(result, "unguarded")],
    ["turngate", runOf(result, "turngate")],
  ].filter(([, run]) => run !== undefined);
}

/** Each target for turngate's run of one workload, as `[what, isMet]`. */
export function targetsOf(result) {
  const { agents, mayKillCommand, isEndless, most } = WORKLOADS[result.workload];
  const run = runOf(result, "turngate");
  const targets = [
    ["the editor and every agent live", run.editorLived && run.agentsLost === 0],
    mayKillCommand
      ? ["the kernel kills at most the command", run.kills <= run.lost && !run.serverLost]
      : ["the kernel kills nothing", run.kills === 0],
    isEndless
      ? ["the command is ended", !run.isCutOff]
      : [`all ${agents.flat().length} commands finish`, run.lost === 0],
  ];
  if (most === undefined) return targets;
  const [ungated, best] = [runOf(result, "none"), bestCap(result)];
  const ratio = run.seconds / best?.seconds;
  return [
    ...targets,
    [
      `stalled ${run.stalled} s, to be at most ${most.stallShare} of the ${ungated.stalled} s with no gate`,
      run.stalled <= most.stallShare * ungated.stalled,
    ],
    [`${ratio.toFixed(2)} times the best safe cap's time, to be at most ${most.timeRatio}`, ratio <= most.timeRatio],
  ];
}
