import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { chartOf, describeRun, GATES } from "./chart.mjs";
import { runOf, targetsOf } from "./verdict.mjs";
import { WORKLOADS } from "./workloads.mjs";

const RESULTS = new URL("results.json", import.meta.url);
const PAGE = new URL("../../docs/memory-lab.md", import.meta.url);
const CHART = new URL("../../docs/memory-lab.svg", import.meta.url);
const WRITTEN_PART = /(?<=<!-- results -->\n)[\s\S]*(?=<!-- end of results -->)/;

const row = (cells) => `| ${cells.join(" | ")} |`;
const table = (head, rows) => [head, head.map(() => "---"), ...rows].map(row).join("\n");
const targets = (result) => targetsOf(result, WORKLOADS[result.workload]);
const titleOf = ({ workload }) => WORKLOADS[workload].title;

function tablesOf(results) {
  const cell = (result, gate) => {
    if (gate !== "cap") return describeRun(runOf(result, gate));
    const caps = result.runs.filter((run) => run.gate === "cap").sort((a, b) => a.cap - b.cap);
    return caps.map((run) => `**${run.cap}**: ${describeRun(run)}`).join("<br>");
  };
  const runs = Object.entries({ ...GATES, cap: "Fixed caps" }).map(([gate, label]) => [
    label,
    ...results.map((result) => cell(result, gate)),
  ]);
  const room = ["Memory available at the start", ...results.map(({ guest }) => `${guest.roomMib} MiB`)];
  const verdicts = results.flatMap((result) =>
    targets(result).map(([what, isMet]) => [titleOf(result), what, isMet ? "met" : "**missed**"]),
  );
  return `${table(["", ...results.map(titleOf)], [room, ...runs])}\n\n${table(["Workload", "Target", "Result"], verdicts)}`;
}

/** Writes the page and its chart, keeping earlier results of other workloads. True if these met every target. */
export function publish(fresh) {
  const known = [...fresh, ...(existsSync(RESULTS) ? JSON.parse(readFileSync(RESULTS, "utf8")) : [])];
  const results = Object.keys(WORKLOADS).flatMap((name) => known.find(({ workload }) => workload === name) ?? []);
  writeFileSync(RESULTS, `${JSON.stringify(results, null, 2)}\n`);
  writeFileSync(CHART, chartOf(results));
  const page = readFileSync(PAGE, "utf8");
  writeFileSync(
    PAGE,
    page.replace(WRITTEN_PART, () => `\n${tablesOf(results)}\n\n`),
  );
  console.log(tablesOf(results.filter((result) => fresh.includes(result))));
  return fresh.flatMap(targets).every(([, isMet]) => isMet);
}
