import { availableParallelism, cpus } from "node:os";

/** Each file exports `method`, a sentence, and `run()`, which resolves to the rows of its table. */
const BENCHMARKS = {
  embedded: () => import("./embedded.mjs"),
};

const asked = process.argv.slice(2);
const unknown = asked.find((name) => !Object.hasOwn(BENCHMARKS, name));
if (unknown !== undefined) {
  console.error(`There is no benchmark "${unknown}". Choose from: ${Object.keys(BENCHMARKS).join(", ")}.`);
  process.exit(2);
}

console.log(
  `Node ${process.versions.node}, ${process.platform} ${process.arch}, ${availableParallelism()} cores, ${cpus()[0]?.model}`,
);
for (const name of asked.length > 0 ? asked : Object.keys(BENCHMARKS)) {
  const { method, run } = await BENCHMARKS[name]();
  console.log(`\n${name}: ${method}`);
  console.table(await run());
}
