import { fork } from "node:child_process";
import { once } from "node:events";
import { ratio } from "../embedded/measure.mjs";
import { measureReaders, WAITING } from "./readers.mjs";
import { SESSION_SHAPES } from "./sessions.mjs";
import { SHAPES } from "./shapes.mjs";

export const method = `each shape at its usual size and at ten times that, after a warm-up, at durability "process".
An embedded gate is filled, used and restarted; BENCH_DURABILITY=full changes its durability. The readers follow a server on which ${WAITING} turns wait.
Sessions, commands and profiles are those of real processes, on a new server for each size.
CPU time, less that of a nearly empty gate, and live memory are for each unit of the larger size.
A ratio of 1 is growth in step with the work.
A stall is the longest time between two turns of the event loop at either size, and at most the CPU time used in it.`;

const DURABILITY = process.env.BENCH_DURABILITY ?? "process";
/** Memory that does not grow with the work is too small to give a ratio. */
const LEAST_BYTES = 100_000;

async function measureEmbedded(name) {
  const child = fork(new URL("one-shape.mjs", import.meta.url), [name, DURABILITY], {
    execArgv: [...process.execArgv, "--expose-gc"],
  });
  let figures;
  child.on("message", (message) => (figures = message));
  const [code] = await once(child, "close");
  if (code !== 0) throw new Error(`The shape "${name}" exited with ${code}.`);
  return figures;
}

function rowOf(shape, [usual, large]) {
  const longest = (name) => Math.round(Math.max(usual[name], large[name]));
  return {
    shape,
    sizes: `${usual.size}, ${large.size}`,
    "CPU µs": Math.round((1000 * large.cpuMs) / large.size),
    "CPU ratio": ratio(large.cpuMs, 10 * usual.cpuMs),
    bytes: Math.max(0, Math.round(large.bytes / large.size)),
    ...(usual.bytes >= LEAST_BYTES && { "memory ratio": ratio(large.bytes, 10 * usual.bytes) }),
    "stall ms": longest("stallMs"),
    ...("recoveryMs" in large && { "in recovery": longest("recoveryMs") }),
  };
}

/** `BENCH_SHAPES` is a pattern for the names of the shapes to run. */
export async function run() {
  const wanted = new RegExp(process.env.BENCH_SHAPES ?? "");
  const rows = [];
  const onServer = { ...SESSION_SHAPES, readers: measureReaders };
  for (const name of Object.keys({ ...SHAPES, ...onServer }).filter((each) => wanted.test(each))) {
    rows.push(rowOf(name, await (onServer[name] ?? measureEmbedded)(name)));
  }
  return rows;
}
