import { shownRuns, titleOf } from "./verdict.mjs";
import { WORKLOADS } from "./workloads.mjs";

const [WIDTH, LEFT, BAR_WIDTH, ROW] = [860, 170, 260, 20];
const COLOURS = { harm: "#c4362b", turngate: "#1f6fd0", other: "#8a929c" };

export const timeOf = ({ seconds, isCutOff }) =>
  isCutOff ? `cut off at ${Math.round(seconds)} s` : `${seconds.toFixed(1)} s`;

export const deathsOf = ({ editorLived, agentsLost }) =>
  [!editorLived && "editor killed", agentsLost > 0 && `agents killed: ${agentsLost}`].filter(Boolean);

/** A bar for each gate of each workload. Its length is time. A command that grows without end is no loss. */
export function chartOf(results) {
  const longest = Math.max(...results.flatMap(shownRuns).map(([, run]) => run.seconds));
  const parts = [];
  let y = 0;
  const text = (x, words, extra = "") => parts.push(`<text x="${x}" y="${y}"${extra}>${words}</text>`);
  y += ROW + 4;
  text(12, "Time to get through each workload. Red: the editor, an agent or a command that fits was lost.");
  for (const result of results) {
    y += ROW + 12;
    text(12, titleOf(result), ' font-weight="bold"');
    for (const [label, run] of shownRuns(result)) {
      y += ROW;
      const width = Math.round((run.seconds / longest) * BAR_WIDTH);
      const isLoss = run.lost > 0 && !WORKLOADS[result.workload].isEndless;
      const harms = [...deathsOf(run), ...(isLoss ? [`commands lost: ${run.lost}`] : [])];
      const fill = harms.length > 0 ? COLOURS.harm : (COLOURS[run.gate] ?? COLOURS.other);
      text(LEFT - 8, label, ' text-anchor="end"');
      parts.push(`<rect x="${LEFT}" y="${y - 12}" width="${width}" height="15" fill="${fill}"/>`);
      text(LEFT + width + 6, [timeOf(run), `${run.stalled.toFixed(1)} s stalled`, ...harms].join(", "));
    }
  }
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${y + ROW}" font-family="sans-serif" font-size="13">`,
    "<title>Time, stalls and losses under each gate</title>",
    '<rect width="100%" height="100%" fill="#fff"/>',
    ...parts,
    "</svg>\n",
  ].join("\n");
}
