// Every root script comes through here. It imports no library, so it works on a fresh clone.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { root } from "../layout.mjs";
import { ensureInstalled } from "./install.mjs";
import { dropPrepare, restorePrepare } from "./packed-manifest.mjs";
import { run, TO_STDERR } from "./run.mjs";

const tool = (name, ...args) => run(join(root, "tooling/node_modules/.bin", name), args);
const turbo = (args, stdio) => run(join(root, "node_modules/.bin/turbo"), ["run", ...args], stdio);
const build = () => turbo(["@turngate/tooling#build", "--output-logs=errors-only"], TO_STDERR);

async function buildPackage() {
  // A package must not ship the chunks that earlier builds leave for running processes.
  rmSync(join(root, "dist"), { recursive: true, force: true });
  await build();
}

const commands = {
  build,

  async start(args) {
    await build();
    // The server runs in this very process, and the script's `exec` removes the shell, so npm's signals reach it.
    const cli = join(root, "dist/cli.js");
    process.argv = [process.execPath, cli, "serve", ...args];
    await import(pathToFileURL(cli).href);
  },

  prepare: buildPackage,
  prepack: () => buildPackage().then(dropPrepare),
  postpack: restorePrepare,

  async test(args) {
    await build();
    await tool("vitest", "run", ...args);
  },

  soak() {
    process.env.TURNGATE_API_RUNS ??= "100";
    return tool("vitest", "run", "apps/server/src/any-call.test.ts");
  },

  async bench(args) {
    await build();
    await run(process.execPath, ["trials/bench/main.mjs", ...args]);
  },

  async replay(args) {
    await build();
    await run(process.execPath, ["trials/bench/replay/main.mjs", ...args]);
  },

  async crash(args) {
    await build();
    await run(process.execPath, ["trials/crash/main.mjs", ...args]);
  },

  async lab(args) {
    await build();
    await run(process.execPath, ["trials/lab/main.mjs", ...args]);
  },

  async "power-cut"(args) {
    await build();
    await run(process.execPath, ["trials/power-cut/main.mjs", ...args]);
  },

  async agents(args) {
    await build();
    await run(process.execPath, ["trials/agents/main.mjs", ...args]);
  },

  "install-check": (args) => run(process.execPath, ["trials/install/main.mjs", ...args]),

  async api() {
    await commands.docs();
    await run(process.execPath, ["tooling/api/write.mjs"]);
  },

  async docs() {
    await run(process.execPath, ["tooling/schemas/write.mjs"]);
    await build();
    await run(process.execPath, ["tooling/docs/write.mjs"]);
  },

  simulate: (args) => run(process.execPath, ["packages/simulation/simulate.mjs", ...args]),

  async check() {
    await run(process.execPath, ["tooling/schemas/write.mjs", "--check"]);
    await tool("biome", "check");
    await tool("oxlint", "--deny-warnings");
    await turbo(["typecheck", "--concurrency=2", "--continue", "--output-logs=errors-only"]);
    await tool("knip");
  },

  format: () => tool("biome", "check", "--write"),
};

const [name, ...args] = process.argv.slice(2);
if (!Object.hasOwn(commands, name)) {
  console.error(`Usage: node tooling/scripts/bootstrap.mjs ${Object.keys(commands).join("|")} [ARGUMENTS]`);
  process.exit(2);
}

// npm runs only `prepare` for an install from git. pnpm runs that at the end of each install, including the one that this
// script starts, and `prepack` for an install from git.
const isNeedless = name === "prepare" && process.env.npm_config_user_agent?.startsWith("pnpm/");
if (!isNeedless) {
  // Until `postpack` is done, the manifest is not the one that was installed.
  if (name !== "postpack") await ensureInstalled();
  await commands[name](args);
}
