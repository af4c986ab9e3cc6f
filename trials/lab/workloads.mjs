// The guest stands for a laptop with 16 GiB, at an eighth of its size: sizes and speeds of growth are both divided by 8.

export const GUEST_MIB = 2048;
export const SWAP_MIB = 512;
export const AGENT_MIB = 24;
/** The editor takes all of the available memory but this, so every gate has the same room for commands. */
export const ROOM_MIB = 768;
const MIB_PER_S = 100;
const ENDLESS_MIB = 4 * GUEST_MIB;
const SEED = 1;

/** `text` is what the agent says that it runs, after it has thought for `thinkMs`. The rest is for job.c. */
const command = (text, { thinkMs = 0, restMs = 500, peakMib, mibPerS = MIB_PER_S, holdMs = 1500 }) => ({
  text,
  thinkMs,
  peakMib,
  args: [restMs, peakMib, mibPerS, holdMs],
});

/** Park and Miller's generator, whose first numbers are small for a small seed. */
function randomFrom(seed) {
  let state = seed;
  const next = () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
  next();
  return (least, most) => Math.round(least + next() * (most - least));
}

const between = randomFrom(SEED);
const build = () => command("make", { thinkMs: between(0, 5000), peakMib: between(96, 448) });
/** It is on no list of heavy commands and stays small at first, so nothing at its start tells of its peak. */
const latePeak = (thinkMs) => command("./sum", { thinkMs, restMs: 3000, peakMib: (ROOM_MIB * 2) / 3 });
const twoPeaks = [[latePeak(0)], [latePeak(1000)]];

/**
 * `agents` lists each agent's commands. Those that have not finished after `limitS` are lost. `gates` are run in this
 * order. "caps" is the search for the best fixed cap, which with one command would only repeat "none".
 */
export const WORKLOADS = {
  runaway: {
    title: "A runaway",
    agents: [[command("./leak", { peakMib: ENDLESS_MIB })]],
    gates: ["turngate", "unguarded", "none", "earlyoom"],
    limitS: 60,
    isEndless: true,
  },
  burst: {
    title: "A very fast burst",
    agents: [[command("./load", { restMs: 0, peakMib: ENDLESS_MIB, mibPerS: 20 * ENDLESS_MIB })]],
    gates: ["turngate", "none", "earlyoom"],
    limitS: 60,
    isEndless: true,
    mayKillCommand: true,
  },
  peaks: { title: "Two peaks", agents: twoPeaks, gates: ["turngate", "none", "earlyoom", "caps"], limitS: 60 },
  builds: {
    title: "Eight agents",
    agents: Array.from({ length: 8 }, (_, index) => (index % 2 === 0 ? [build(), build()] : [build()])),
    gates: ["turngate", "none", "earlyoom", "caps"],
    limitS: 100,
    most: { stallShare: 0.1, timeRatio: 1.1 },
  },
  cgroup: {
    title: "Two peaks under memory.high",
    agents: twoPeaks,
    gates: ["turngate", "none"],
    limitS: 35,
    isInCgroup: true,
  },
};

/** Each workload is run with and without swap, but for the cgroup's, which is there to show throttling. */
export const ROWS = Object.entries(WORKLOADS).flatMap(([workload, { isInCgroup }]) =>
  (isInCgroup ? [false] : [false, true]).map((hasSwap) => ({ workload, hasSwap })),
);

export const isSafe = (run) => run.kills + run.lost + run.agentsLost === 0 && run.editorLived;
