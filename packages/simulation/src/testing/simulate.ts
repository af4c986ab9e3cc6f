import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { withBundle } from "../../bundle.mjs";

const require = createRequire(import.meta.url);

/** Left out where a seed was chosen for what it does without them. */
export const LATER_FEATURES = ["priorities", "tenants", "timeouts", "edits", "callers", "backlog", "budgets"];

export interface Fault {
  /** Under the scheduler's `src`. */
  file: string;
  line: string;
  becomes: string;
}

/** The bundle with no fault is made once, and so is also compiled once. */
let unplanted;

/** Runs the bundled command, with a fault planted in the bundle's copy of the scheduler if one is given. */
export async function simulate(args: string[], fault?: Fault) {
  let isPlanted = false;
  const plant = {
    name: "plant",
    setup(build) {
      // The libraries are loaded once for all bundles.
      build.onResolve({ filter: /^effect/ }, ({ path }) => ({ path: require.resolve(path), external: true }));
      if (fault === undefined) return;
      build.onLoad({ filter: new RegExp(`/scheduler/src/${fault.file}$`) }, ({ path }) => {
        const parts = readFileSync(path, "utf8").split(fault.line);
        isPlanted = parts.length === 2;
        return { contents: parts.join(fault.becomes), loader: "ts" };
      });
    },
  };
  const { main } = await (fault ? withBundle([plant], require) : (unplanted ??= withBundle([plant], require)));
  if (fault && !isPlanted) throw new Error(`${fault.file} must have this line exactly once: ${fault.line}`);
  const lines: string[] = [];
  const code = main(args, (line) => lines.push(line));
  return { code, output: lines.join("\n") };
}
