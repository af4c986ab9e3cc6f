import { readFileSync, writeFileSync } from "node:fs";
import { chartOf, deathsOf, timeOf } from "./chart.mjs";
import { shownRuns, targetsOf, titleOf } from "./verdict.mjs";

const RESULTS = new URL("results.json", import.meta.url);
const PAGE = new URL("../../docs/reference/performance.md", import.meta.url);
const CHART = new URL("../../docs/reference/memory-lab.svg", import.meta.url);
const WRITTEN_PART = /(?<=<!-- results -->\n)[\s\S]*(?=<!-- end of results -->)/;

const row = (cells) => `|${cells.join("|")}|`;
const table = (head, rows) => [head, head.map(() => "---"), ...rows].map(row).join("\n");

function figuresOf(results) {
  const rows = results.flatMap((result) =>
    shownRuns(result).map(([label, run], index) => [
      index === 0 ? `**${titleOf(result)}**` : "",
      label,
      run.kills,
      run.lost,
      `${run.stalled.toFixed(2)} s`,
      timeOf(run),
      deathsOf(run).join(", ") || "all lived",
    ]),
  );
  return table(["Workload", "Gate", "Kernel's kills", "Lost commands", "Stalled", "Time", "Editor and agents"], rows);
}

/** Rewrites the results, the manual's table and its chart. True if every target was met. */
export function publish(results) {
  const targets = results.flatMap((result) => targetsOf(result).map((target) => [titleOf(result), ...target]));
  const missed = targets.filter(([, , isMet]) => !isMet).map(([title, what]) => `- ${title}: ${what}.`);
  const verdict =
    missed.length > 0 ? `turngate missed these targets:\n\n${missed.join("\n")}` : "turngate met every target.";
  const written = `${figuresOf(results)}\n\n${verdict}`;
  writeFileSync(RESULTS, `${JSON.stringify(results, null, 2)}\n`);
  writeFileSync(CHART, chartOf(results));
  writeFileSync(
    PAGE,
    readFileSync(PAGE, "utf8").replace(WRITTEN_PART, () => `\n${written}\n\n`),
  );
  const rows = targets.map(([title, what, isMet]) => [title, what, isMet ? "met" : "MISSED"]);
  console.log(`${figuresOf(results)}\n\n${table(["Workload", "Target", "Result"], rows)}`);
  return missed.length === 0;
}
