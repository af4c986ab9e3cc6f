import { readFileSync } from "node:fs";
import * as fc from "effect/FastCheck";

export const MACHINES = [
  { totalMb: 8192, availableMb: 4000 },
  { totalMb: 16_384, availableMb: 8000 },
];

/** Evenly spread numbers from 0 to 1 that are the same for the same seed. */
export function randomFrom(seed) {
  const [stream] = fc.sample(fc.noBias(fc.infiniteStream(fc.noBias(fc.nat(2 ** 24 - 1)))), { seed, numRuns: 1 });
  return () => stream.next().value / 2 ** 24;
}

export function shuffled(items, random) {
  return items
    .map((item) => [random(), item])
    .sort(([a], [b]) => a - b)
    .map(([, item]) => item);
}

const isSeries = (values) => Array.isArray(values) && values.every((value) => Number.isFinite(value) && value >= 0);

/** Reads runs from a file with one JSON object a line. */
export function readRuns(file) {
  const lines = new TextDecoder().decode(readFileSync(file)).split(/\r\n?|\n/);
  const runs = lines.flatMap((line, index) => {
    if (line.trim() === "") return [];
    try {
      const { memoryMb, cpuPercent = [], commands = [] } = JSON.parse(line);
      if (!isSeries(memoryMb) || memoryMb.length === 0)
        throw new Error("memoryMb must be a list of numbers, 0 or more");
      if (!isSeries(cpuPercent)) throw new Error("cpuPercent must be a list of numbers, 0 or more");
      if (
        !Array.isArray(commands) ||
        !commands.every((each) => Array.isArray(each) && isSeries(each.slice(0, 2)) && each[0] <= each[1])
      )
        throw new Error("commands must be a list of [from, to], in seconds");
      return { memoryMb, cpuPercent, commands: commands.map(([from, to]) => [from, to]) };
    } catch (error) {
      throw new Error(`${file}, line ${index + 1}: ${error.message}`, { cause: error });
    }
  });
  if (runs.length === 0) throw new Error(`${file} holds no run`);
  return runs;
}

/** How many runs jump, by how much, and for how long each time. */
export const SHAPES = {
  usual: { share: 1 / 20, fromMb: 300, toMb: 1800, longestSeconds: 20 },
  rare: { share: 1 / 50, fromMb: 1500, toMb: 2600, longestSeconds: 10 },
  common: { share: 1 / 5, fromMb: 300, toMb: 1200, longestSeconds: 30 },
};

/** Agents that rest near 200 MB and rise a little in their commands. A few jump. */
export function generateRuns(count, { share, fromMb, toMb, longestSeconds }, random) {
  const between = (low, high) => low + (high - low) * random();
  return Array.from({ length: count }, (_, index) => {
    const length = Math.round(60 + 450 * (random() + random() ** 3));
    const restMb = between(175, 235);
    const memoryMb = Array.from({ length }, (_mb, second) => (second === 0 ? 12 : restMb));
    const cpuPercent = Array(length).fill(3);
    const commands = [];
    const command = (extraMb, seconds) => {
      const from = Math.floor(between(2, length));
      commands.push([from, from + Math.ceil(seconds) - 1]);
      memoryMb.fill(restMb + extraMb, from, from + Math.ceil(seconds));
      cpuPercent.fill(100, from, from + Math.ceil(seconds));
    };
    for (let left = length / 80; left > 0; left--) command(15 + 200 * random() ** 4, between(1, 8));
    // The jumpers are spread evenly, so that a small set has its share of them. Queues are shuffled.
    const jumps = Math.floor((index + 1) * share) > Math.floor(index * share);
    const jumpMb = fromMb * (toMb / fromMb) ** random();
    for (let left = jumps ? between(0, 3) : 0; left > 0; left--) command(jumpMb, between(1, longestSeconds));
    return { memoryMb, cpuPercent, commands: commands.sort(([a], [b]) => a - b) };
  });
}

/** Agents of 200 MB that think for 40 to 120 s and then run a 2 GB suite for 20 s as a tool, five times over. */
export function generateToolRuns(count, random) {
  const suite = { memoryMb: Array(20).fill(2048), cpuPercent: Array(20).fill(200) };
  return Array.from({ length: count }, () => {
    const tools = {};
    let seconds = 0;
    for (let round = 0; round < 5; round++) {
      seconds += 40 + Math.floor(81 * random());
      tools[seconds] = suite;
    }
    return { memoryMb: Array(seconds + 1).fill(200), cpuPercent: Array(seconds + 1).fill(5), tools };
  });
}
