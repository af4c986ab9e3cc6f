import { availableParallelism, cpus } from "node:os";
import { parseArgs } from "node:util";

/** Each file exports `method`, a sentence, and `run(flags)`, which resolves to the rows of its table. */
const BENCHMARKS = {
  "embedded-rate": () => import("./embedded/throughput.mjs"),
  "embedded-scale": () => import("./embedded/scale.mjs"),
  "embedded-tenants": () => import("./embedded/tenants.mjs"),
  handoff: () => import("./embedded/handoff.mjs"),
  "gateway-burst": () => import("./gateway/burst.mjs"),
  "gateway-cached": () => import("./gateway/cached.mjs"),
  "gateway-first-byte": () => import("./gateway/first-byte.mjs"),
  "gateway-mixed": () => import("./gateway/mixed.mjs"),
  postgres: () => import("./postgres/throughput.mjs"),
  takeover: () => import("./postgres/takeover.mjs"),
  "http-lists": () => import("./http/lists.mjs"),
  "http-rate": () => import("./http/rate.mjs"),
  "http-streams": () => import("./http/streams.mjs"),
  "footprint-idle": () => import("./footprint/idle.mjs"),
  "footprint-waiting": () => import("./footprint/waiting.mjs"),
  churn: () => import("./footprint/churn.mjs"),
  shapes: () => import("./shapes/table.mjs"),
  interfaces: () => import("./interfaces/table.mjs"),
  wrapper: () => import("./footprint/wrapper.mjs"),
  "agents-hooks": () => import("./agents/hooks.mjs"),
  "agents-watching": () => import("./agents/watching.mjs"),
  timeline: () => import("./dashboard/timeline.mjs"),
  "cpu-batch": () => import("./host/cpu-batch.mjs"),
};

/** A word names one benchmark, or all whose names begin with it, as "gateway" does. */
const namedBy = (word) => Object.keys(BENCHMARKS).filter((name) => name === word || name.startsWith(`${word}-`));

const { values: flags, positionals: asked } = parseArgs({
  options: { against: { type: "string" } },
  allowPositionals: true,
});
const unknown = asked.find((word) => namedBy(word).length === 0);
if (unknown !== undefined) {
  console.error(`There is no benchmark "${unknown}". Choose from: ${Object.keys(BENCHMARKS).join(", ")}.`);
  process.exit(2);
}

console.log(
  `Node ${process.versions.node}, ${process.platform} ${process.arch}, ${availableParallelism()} cores, ${cpus()[0]?.model}`,
);
for (const name of asked.length > 0 ? asked.flatMap(namedBy) : Object.keys(BENCHMARKS)) {
  const { method, run } = await BENCHMARKS[name]();
  console.log(`\n${name}: ${method}`);
  console.table(await run(flags));
}
