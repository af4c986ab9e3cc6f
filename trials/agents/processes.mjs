import { readdirSync, readFileSync } from "node:fs";

/** Empty once the process is gone. */
function read(pid, file) {
  try {
    return readFileSync(`/proc/${pid}/${file}`, "utf8");
  } catch {
    return "";
  }
}

/** The ids of the scenario's processes whose command line holds `text`. Its namespace shows no others. */
export const processesWith = (text) =>
  readdirSync("/proc")
    .map(Number)
    .filter((pid) => pid > 0 && read(pid, "cmdline").includes(text));

export const usedKib = (pid) => Number(/RssAnon:\s*(\d+)/.exec(read(pid, "status"))?.[1] ?? 0);

export const isAlive = (pid) => /^State:\s*[^ZX\s]/m.test(read(pid, "status"));

export const isStopped = (pid) => /^State:\s*T/m.test(read(pid, "status"));

/** Empty once the process is gone. */
export const oomScoreOf = (pid) => read(pid, "oom_score_adj").trim();

export const parentOf = (pid) => Number(/PPid:\s*(\d+)/.exec(read(pid, "status"))?.[1] ?? 0);

/** One line for each of the scenario's processes, for whoever looks into a failure. */
export const describeAll = () =>
  processesWith("")
    .map((pid) => `${pid} ${parentOf(pid)} ${usedKib(pid)} KiB ${read(pid, "cmdline").replaceAll("\0", " ")}`)
    .join("\n");

/** The living processes that have `variable`, as `NAME=value`. */
export const processesGiven = (variable) =>
  processesWith("").filter((pid) => read(pid, "environ").split("\0").includes(variable));
