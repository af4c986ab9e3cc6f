// Rewrites the contracts' schemas. With --check it only says whether they are stale.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../layout.mjs";
import { generate } from "./generate.mjs";

/** The types that are checked or described at run time. Those that they use follow. */
const ROOTS = [
  "Operations",
  "Streams",
  "Settings",
  "SettingsPatch",
  "Threshold",
  "Problem",
  "HostReport",
  "Origin",
  "AgentCheckup",
];

const folder = join(root, "packages/contracts/src");
const target = join(folder, "schemas/generated.ts");
const read = (path) => readFileSync(path, "utf8").replaceAll("\r\n", "\n");

const paths = readdirSync(folder, { recursive: true })
  .filter((name) => /^(?!schemas).*(?<!\.test)\.ts$/.test(name))
  .map((name) => join(folder, name));
const fresh = generate(Object.fromEntries(paths.map((path) => [path, read(path)])), ROOTS);

if (!process.argv.includes("--check")) writeFileSync(target, fresh);
else if (read(target) !== fresh) {
  console.error(`${target} is stale: run \`npm run api\`.`);
  process.exitCode = 1;
}
