import { createHash } from "node:crypto";
import { parseArgs } from "node:util";
import { FEATURES, generate, shrink } from "./generate.ts";
import { run } from "./run.ts";
import type { Scenario } from "./scenario.ts";
import { runSessions } from "./sessions/run.ts";

const USAGE =
  "Usage: npm run simulate -- [--only queue|sessions] [--seeds COUNT] [--seed FIRST] [--minutes LIMIT] [--without FEATURES] [--digest] [--no-shrink]";
const MAX_SEED = 2 ** 32 - 1;
const SHOWN_LINES = 120;

const WORLDS = ["queue", "sessions"];

interface Plan {
  worlds: string[];
  first: number;
  count: number;
  minutes: number;
  without: string[];
  digest: boolean;
  shrinks: boolean;
}

function planOf(args: string[]): Plan {
  const text = { type: "string" } as const;
  const flag = { type: "boolean" } as const;
  const options = {
    only: text,
    seeds: text,
    seed: text,
    minutes: text,
    without: text,
    digest: flag,
    "no-shrink": flag,
  };
  const { values } = parseArgs({ args, options });
  const without = values.without?.split(",") ?? [];
  if (!without.every((name) => name in FEATURES)) throw new Error(`--without: give some of ${Object.keys(FEATURES)}`);
  const worlds = WORLDS.filter((name) => name === (values.only ?? name));
  if (worlds.length === 0) throw new Error(`--only: give ${WORLDS.join(" or ")}`);
  const read = (name: "seeds" | "seed" | "minutes", otherwise: number): number => {
    if (values[name] === undefined) return otherwise;
    const value = Number(values[name]);
    const isWhole = name !== "minutes";
    if (value > 0 && value <= MAX_SEED && (!isWhole || Number.isInteger(value))) return value;
    throw new Error(`--${name}: give a ${isWhole ? "whole " : ""}number above 0 and up to ${MAX_SEED}`);
  };
  const count = read("seeds", values.minutes !== undefined ? MAX_SEED : values.seed !== undefined ? 1 : 10_000);
  return {
    worlds,
    first: read("seed", 1),
    count,
    minutes: read("minutes", Infinity),
    without,
    digest: !!values.digest,
    shrinks: !values["no-shrink"],
  };
}

function report(seed: number, check: string, { without, shrinks }: Plan): string {
  const trace: string[] = [];
  const fails = (scenario: Scenario): boolean => run(scenario).violation?.check === check;
  const { violation } = run(shrinks ? shrink(seed, without, fails) : generate(seed, without), undefined, trace);
  const left = trace.length - SHOWN_LINES;
  if (left > 0) trace.splice(SHOWN_LINES - 20, left, `… ${left} more lines`);
  return [
    shrinks ? "The scenario, shrunk:" : "The scenario:",
    ...trace.map((line) => `  ${line.trimEnd()}`),
    `${check}: ${violation?.message}`,
    `To repeat it: npm run simulate -- --seed ${seed}${without.length > 0 ? ` --without ${without}` : ""}`,
  ].join("\n");
}

function reportSessions(seed: number): string {
  const trace: string[] = [];
  const { violation } = runSessions(seed, trace);
  return [
    "What happened, by the millisecond:",
    ...trace.map((line) => `  ${line.trimEnd()}`),
    `${violation?.check}: ${violation?.message}`,
    `To repeat it: npm run simulate -- --only sessions --seed ${seed}`,
  ].join("\n");
}

/** Returns the exit code: 1 at the first seed that fails, 2 for bad arguments. */
export function main(args: string[], print: (text: string) => void): number {
  let plan: Plan;
  try {
    plan = planOf(args);
  } catch (error) {
    print(`${(error as Error).message.split("\n")[0]}. ${USAGE}`);
    return 2;
  }
  const digest = createHash("sha256");
  const beganMs = performance.now();
  const seconds = (): number => (performance.now() - beganMs) / 1000;
  let [seeds, steps, starts] = [0, 0, 0];
  const summary = (): string => `${seeds} seeds passed: ${steps} steps, ${starts} starts, ${seconds().toFixed(1)} s`;
  for (; seeds < plan.count && seconds() < plan.minutes * 60; seeds++) {
    if (seeds > 0 && seeds % 20_000 === 0) print(summary());
    const seed = plan.first + seeds;
    for (const world of plan.worlds) {
      const result = world === "queue" ? run(generate(seed, plan.without)) : runSessions(seed);
      if (result.violation !== undefined) {
        print(`Seed ${seed} failed the check "${result.violation.check}".`);
        print(world === "queue" ? report(seed, result.violation.check, plan) : reportSessions(seed));
        return 1;
      }
      steps += result.steps;
      starts += result.starts.length;
      digest.update(`${result.starts}\n`);
    }
  }
  print(summary());
  if (plan.digest) print(`Digest of all starts: ${digest.digest("hex").slice(0, 16)}`);
  return 0;
}
