// main.mjs [WORKLOAD…] [GATE…] [swap|no-swap]. With no words it runs every cell, and only then rewrites the manual.
import { mkdtempSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { bootGuest } from "./guest.mjs";
import { buildLab, fetchKernel, obstacle } from "./image.mjs";
import { publish } from "./report.mjs";
import { GUEST_MIB, ROWS, SWAP_MIB, WORKLOADS } from "./workloads.mjs";

function refuse(message) {
  console.error(message);
  process.exit(2);
}

const words = process.argv.slice(2);
const choices = [
  Object.keys(WORKLOADS),
  [...new Set(Object.values(WORKLOADS).flatMap(({ gates }) => gates))],
  ["no-swap", "swap"],
];
const unknown = words.find((word) => !choices.flat().includes(word));
if (unknown !== undefined) refuse(`There is no ${JSON.stringify(unknown)}. Choose from: ${choices.flat().join(", ")}.`);
const [workloads, gates, swaps] = choices.map((all) =>
  all.some((word) => words.includes(word)) ? all.filter((word) => words.includes(word)) : all,
);
const rows = ROWS.filter(
  ({ workload, hasSwap }) => workloads.includes(workload) && swaps.includes(hasSwap ? "swap" : "no-swap"),
).map((row) => ({ ...row, runs: [] }));

/** One boot serves them all. Gate by gate, so that turngate seldom has to wait for another gate's pressure to fade. */
const cellsOf = (hasSwap) =>
  gates.flatMap((gate) =>
    rows
      .filter((row) => row.hasSwap === hasSwap && WORKLOADS[row.workload].gates.includes(gate))
      .map(({ workload }) => `${workload}:${gate}`),
  );
const boots = [false, true].filter((hasSwap) => cellsOf(hasSwap).length > 0);
if (boots.length === 0) refuse("No cell of the table has all of those.");
if (obstacle()) refuse(obstacle());

async function runGuest(machine, hasSwap) {
  const guest = bootGuest({ ...machine, variables: `workload=${cellsOf(hasSwap)} LAB_SWAP=${Number(hasSwap)}` });
  let isDone = false;
  for await (const { done, notes = [], ...record } of guest.records) {
    isDone ||= done;
    if (done) continue;
    console.error([`${Math.round(process.uptime())} s: ${JSON.stringify(record)}`, ...notes].join("\n  "));
    rows.find((row) => row.workload === record.workload && row.hasSwap === hasSwap).runs.push(record.run);
  }
  if (!isDone) throw guest.endedEarly();
}

const scratch = mkdtempSync(join(tmpdir(), "turngate-lab-"));
const stop = new AbortController();
for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => stop.abort());
try {
  const { kernel, modules } = fetchKernel();
  const { image, disk } = await buildLab(scratch, modules);
  const swap = join(scratch, "swap");
  writeFileSync(swap, "");
  truncateSync(swap, SWAP_MIB * 2 ** 20);
  const machine = { kernel, image, disks: [disk, swap], memoryMib: GUEST_MIB, signal: stop.signal };
  for (const hasSwap of boots) await runGuest(machine, hasSwap);
  if (words.length === 0) process.exitCode = publish(rows) ? 0 : 1;
} catch (error) {
  console.error(stop.signal.aborted ? "Stopped." : error.message);
  process.exitCode = 2;
} finally {
  stop.abort();
  rmSync(scratch, { recursive: true });
}
