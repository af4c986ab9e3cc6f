import { writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { chartOf } from "./chart.mjs";
import { compare } from "./compare.mjs";
import { LAPTOPS, playWorkingDay } from "./working-day.mjs";
import { generateRuns, generateToolRuns, MACHINES, randomFrom, readRuns, SHAPES, shuffled } from "./workloads.mjs";

const USAGE = `Usage: npm run replay -- [FILE | --shape ${Object.keys(SHAPES).join("|")}|tools|day] [--seed N] [--half 1|2] [--caution N] [--no-guard] [--brief] [--chart FILE.svg]`;
const QUEUES = 3;
const COPIES = 3;
const GENERATED_RUNS = 113;
const TOOL_RUNS = 120;

/** npm runs its scripts in the project's folder. */
const fromCaller = (path) => resolve(process.env.INIT_CWD ?? ".", path);

function readPlan() {
  const text = { type: "string" };
  const options = {
    shape: text,
    seed: text,
    half: text,
    caution: text,
    chart: text,
    brief: { type: "boolean" },
    "no-guard": { type: "boolean" },
  };
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  const { shape = "usual", seed = "1", half, caution = "1" } = values;
  if (positionals.length + Number(values.shape !== undefined) > 1) throw new Error("Give one file, or a shape");
  if (!["tools", "day"].includes(shape) && !Object.hasOwn(SHAPES, shape))
    throw new Error(`--shape: there is no shape "${shape}"`);
  if (!/^\d{1,9}$/.test(seed)) throw new Error("--seed: give a whole number");
  if (shape === "day" && values.chart) throw new Error("--chart: the working day has no chart");
  if (![undefined, "1", "2"].includes(half)) throw new Error("--half: give 1 or 2");
  if (!(Number(caution) >= 0 && Number(caution) <= 100)) throw new Error("--caution: give a number from 0 to 100");

  const random = randomFrom(Number(seed));
  const plan = { ...values, memory: { caution: Number(caution), guard: !values["no-guard"] } };
  const times = (count, make) => Array.from({ length: count }, make);
  if (shape === "day") return { ...plan, random };
  if (shape === "tools") {
    return { ...plan, machines: MACHINES.slice(1), queues: times(QUEUES, () => generateToolRuns(TOOL_RUNS, random)) };
  }
  const all = positionals[0]
    ? readRuns(fromCaller(positionals[0]))
    : generateRuns(GENERATED_RUNS, SHAPES[shape], random);
  const middle = Math.ceil(all.length / 2);
  const runs = half === undefined ? all : half === "1" ? all.slice(0, middle) : all.slice(-middle);
  return {
    ...plan,
    machines: MACHINES,
    queues: times(QUEUES, () => times(COPIES, () => shuffled(runs, random)).flat()),
  };
}

function print({ machine, turngate, caps, oracle, best }, { queues, brief }) {
  console.log(
    `\n${machine.availableMb} MB available of ${machine.totalMb}: ${queues.length} queues of ${queues[0].length} runs, added up`,
  );
  const rows = [turngate, ...(brief ? [best] : caps), oracle].map((row) => ({
    way: row === best ? `${row.way} (best)` : row.way,
    seconds: row.seconds,
    "of the best cap": Number((row.seconds / best.seconds).toFixed(2)),
    "overflow seconds": row.overflowSeconds,
    pauses: row.pauses,
    "lost commands": row.lostCommands,
    "% of memory in use": Math.round(100 * row.meanInUse),
  }));
  console.table(rows);
}

async function printWorkingDay({ memory, random }) {
  const rows = [];
  for (const machine of LAPTOPS) {
    const { waitsMs, overflowSeconds, pauses, lostCommands } = await playWorkingDay(machine, memory, random);
    rows.push({
      "MB in all": machine.totalMb,
      prompts: waitsMs.length,
      "% under a second": Number(((100 * waitsMs.filter((ms) => ms < 1000).length) / waitsMs.length).toFixed(1)),
      "longest wait, s": waitsMs.at(-1) / 1000,
      "overflow seconds": overflowSeconds,
      pauses,
      "lost commands": lostCommands,
    });
  }
  console.table(rows);
}

let plan;
try {
  plan = readPlan();
} catch (error) {
  console.error(`${error.message}\n${USAGE}`);
  process.exit(2);
}
const comparisons = [];
if (plan.shape === "day") await printWorkingDay(plan);
for (const machine of plan.machines ?? []) {
  comparisons.push(await compare(plan.queues, machine, plan.memory));
  print(comparisons.at(-1), plan);
}
if (plan.chart) writeFileSync(fromCaller(plan.chart), chartOf(comparisons.at(-1)));
