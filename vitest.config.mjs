// The one configuration of every test. Vitest finds it from any package, and then runs that package's tests alone.
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { findNewerNode, NEWER_NODE_ADVICE } from "./tooling/testing/newer-node.mjs";
import { poolOn } from "./tooling/testing/newer-node-pool.mjs";

const shared = {
  exclude: ["**/node_modules/**", "**/dist/**"],
  setupFiles: [join(import.meta.dirname, "tooling/testing/setup.mjs")],
  // A worker runs file after file, so it loads and compiles the project and its libraries once.
  isolate: false,
  // Node loads the built package itself, as it does for users, so Vite need not transform it.
  server: { deps: { external: [new RegExp(`^${join(import.meta.dirname, "dist/").replace(/\W/g, "\\$&")}`)] } },
  // Many tests mostly wait for a process or a timer, so one file a core would leave the cores idle.
  maxWorkers: availableParallelism() + 2,
  // The timeouts allow for a loaded machine.
  testTimeout: 120_000,
  hookTimeout: 120_000,
  expect: { poll: { timeout: 60_000, interval: 25 } },
};

/** These files run on Node 22.19 or later, and there `#effect` is Effect 4. */
const ON_NEWER_NODE = "**/*.node22.test.ts";

const node = findNewerNode();
const projects = [
  { test: { ...shared, name: "main", include: ["**/*.test.ts"], exclude: [...shared.exclude, ON_NEWER_NODE] } },
];
if (node !== undefined || /^(true|1)$/i.test(process.env.CI ?? "")) {
  projects.push({
    resolve: { alias: { "#effect": "effect4" } },
    test: { ...shared, name: "node22", include: [ON_NEWER_NODE], pool: poolOn(node) },
  });
} else {
  process.stderr.write(`SKIPPED the tests of Effect 4: ${NEWER_NODE_ADVICE}.\n`);
}

export default { test: { maxWorkers: shared.maxWorkers, projects } };
