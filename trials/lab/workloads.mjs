/** A command's name is its profile. `args` are those of job.c. */
function command(name, { baseMib = 0, peakMib, growMs = [0, 2000], endMs = 4000, child }) {
  const args = [baseMib, peakMib, ...growMs, endMs].map(String);
  const path = `/lab/bin/${name}`;
  const argv = [path, ...args, ...(child?.argv ?? [])];
  return { name, argv, child, totalMib: peakMib + (child?.totalMib ?? 0) };
}

const times = (count, job) => Array.from({ length: count }, () => job);

const agent = command("agent", { peakMib: 120 });
const small = command("small", { peakMib: 32 });
const large = command("large", { peakMib: 200 });
const late = command("late", { baseMib: 24, peakMib: 250, growMs: [2000, 2500] });
const child = command("child", { peakMib: 80, growMs: [0, 1000], endMs: 3000 });
const parent = command("parent", { peakMib: 40, growMs: [0, 500], endMs: 1000, child });
const boxed = command("boxed", { peakMib: 64 });

export const COMMANDS = [agent, small, large, late, child, parent, boxed];

export const WORKLOADS = {
  even: { title: "Even burst", jobs: times(12, agent) },
  mixed: { title: "Mixed sizes", jobs: [..."ssLLsLssLsssssss"].map((size) => (size === "L" ? large : small)) },
  late: { title: "Late peak", jobs: times(6, late) },
  parents: { title: "Parents with children", jobs: times(12, parent) },
  cgroup: { title: "Cgroup under memory.high", jobs: times(12, boxed), highMib: 320 },
};

/** The largest number of neighbouring jobs whose peaks always fit: where the search for the best cap begins. */
export function likelyCap(jobs, roomMib) {
  const fits = (cap) => jobs.every((_, at) => jobs.slice(at, at + cap).reduce((n, j) => n + j.totalMib, 0) <= roomMib);
  let cap = 1;
  while (cap < jobs.length && fits(cap + 1)) cap++;
  return cap;
}

export const isSafe = (run) => run.kills === 0 && run.finished === run.jobs;
