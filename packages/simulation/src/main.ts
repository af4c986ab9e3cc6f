import { parseArgs } from "node:util";
import { generate } from "./generate.ts";
import { run } from "./run.ts";
import { shrink } from "./shrink.ts";
import { ModelStore } from "./store.ts";

const USAGE = "Usage: npm run simulate -- [--seeds COUNT] [--seed FIRST] [--minutes LIMIT]";
const MAX_SEED = 2 ** 32 - 1;
const SHOWN_LINES = 120;

interface Plan {
  first: number;
  count: number;
  minutes: number;
}

function planOf(args: string[]): Plan {
  const text = { type: "string" } as const;
  const { values } = parseArgs({ args, options: { seeds: text, seed: text, minutes: text } });
  const read = (name: keyof typeof values, otherwise: number): number => {
    if (values[name] === undefined) return otherwise;
    const value = Number(values[name]);
    const isWhole = name !== "minutes";
    if (value > 0 && value <= MAX_SEED && (!isWhole || Number.isInteger(value))) return value;
    throw new Error(`--${name}: give a ${isWhole ? "whole " : ""}number above 0 and up to ${MAX_SEED}`);
  };
  const count = read("seeds", values.minutes !== undefined ? MAX_SEED : values.seed !== undefined ? 1 : 10_000);
  return { first: read("seed", 1), count, minutes: read("minutes", Infinity) };
}

async function report(seed: number, check: string): Promise<string> {
  const trace: string[] = [];
  const { violation } = await run(await shrink(generate(seed), check), new ModelStore(), trace);
  const left = trace.length - SHOWN_LINES;
  if (left > 0) trace.splice(SHOWN_LINES - 20, left, `… ${left} more lines`);
  return [
    "The scenario, shrunk:",
    ...trace.map((line) => `  ${line.trimEnd()}`),
    `${check}: ${violation?.message}`,
    `To repeat it: npm run simulate -- --seed ${seed}`,
  ].join("\n");
}

/** Returns the exit code: 1 at the first seed that fails, 2 for bad arguments. */
export async function main(args: string[], print: (text: string) => void): Promise<number> {
  let plan: Plan;
  try {
    plan = planOf(args);
  } catch (error) {
    print(`${(error as Error).message.split("\n")[0]}. ${USAGE}`);
    return 2;
  }
  const beganMs = performance.now();
  const seconds = (): number => (performance.now() - beganMs) / 1000;
  let [seeds, steps, starts] = [0, 0, 0];
  const summary = (): string => `${seeds} seeds passed: ${steps} steps, ${starts} starts, ${seconds().toFixed(1)} s`;
  for (; seeds < plan.count && seconds() < plan.minutes * 60; seeds++) {
    if (seeds > 0 && seeds % 20_000 === 0) print(summary());
    const seed = plan.first + seeds;
    const result = await run(generate(seed));
    if (result.violation !== undefined) {
      print(`Seed ${seed} failed the check "${result.violation.check}".`);
      print(await report(seed, result.violation.check));
      return 1;
    }
    steps += result.steps;
    starts += result.starts;
  }
  print(summary());
  return 0;
}
