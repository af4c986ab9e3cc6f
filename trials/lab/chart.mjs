import { bestCap, runOf } from "./verdict.mjs";
import { isSafe, WORKLOADS } from "./workloads.mjs";

const [WIDTH, LEFT, BAR_WIDTH, ROW] = [760, 190, 340, 20];
const COLOURS = { harm: "#c4362b", turngate: "#1f6fd0", other: "#8a929c" };

export const GATES = {
  none: "No gate",
  pacing: "Pacing, no forecast",
  parallel: "GNU parallel --memfree",
  cap: "Best safe cap",
  cold: "turngate, cold",
  learned: "turngate, learned",
};

export function describeRun(run) {
  const harm = [
    run.kills > 0 && `${run.kills} killed`,
    run.finished < run.jobs && `${run.finished} of ${run.jobs} done`,
  ];
  return [`${run.seconds.toFixed(1)} s`, ...harm.filter(Boolean)].join(", ");
}

/** A bar for each gate of each workload. Its length is time; red means that work was killed or lost. */
export function chartOf(results) {
  const longest = Math.max(...results.flatMap(({ runs }) => runs.map((run) => run.seconds)));
  const parts = [];
  let y = 0;
  const text = (x, words, extra = "") => parts.push(`<text x="${x}" y="${y}"${extra}>${words}</text>`);
  y += ROW + 4;
  text(12, "Time to get through each workload. Red: jobs were killed or did not finish.");
  for (const result of results) {
    y += ROW + 12;
    text(12, WORKLOADS[result.workload].title, ' font-weight="bold"');
    for (const [gate, label] of Object.entries(GATES)) {
      const run = gate === "cap" ? bestCap(result) : runOf(result, gate);
      if (run === undefined) continue;
      y += ROW;
      const width = Math.round((run.seconds / longest) * BAR_WIDTH);
      const kind = gate === "cold" || gate === "learned" ? "turngate" : "other";
      const fill = COLOURS[isSafe(run) ? kind : "harm"];
      text(LEFT - 8, gate === "cap" ? `${label} (${run.cap})` : label, ' text-anchor="end"');
      parts.push(`<rect x="${LEFT}" y="${y - 12}" width="${width}" height="15" fill="${fill}"/>`);
      text(LEFT + width + 6, describeRun(run));
    }
  }
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${y + ROW}" font-family="sans-serif" font-size="13">`,
    "<title>Time and kills under each gate</title>",
    '<rect width="100%" height="100%" fill="#fff"/>',
    ...parts,
    "</svg>\n",
  ].join("\n");
}
