import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { root } from "../layout.mjs";

/** Where `.ci/run` puts one. */
const INSTALLED = join(root, "node_modules/.cache/newer-node/bin/node");

export const NEWER_NODE_ADVICE = "run .ci/run once, or set TURNGATE_NEWER_NODE to the program of Node 22.19 or later";

const isNewEnough = (version) => version.localeCompare("v22.19", "en", { numeric: true }) > 0;

/** The program of a Node that Effect 4 supports, if there is one. */
export function findNewerNode() {
  const chosen = process.env.TURNGATE_NEWER_NODE;
  if (chosen) {
    if (isNewEnough(spawnSync(chosen, ["--version"], { encoding: "utf8" }).stdout ?? "")) return chosen;
    throw new Error(`TURNGATE_NEWER_NODE must name the program of Node 22.19 or later, and ${chosen} is not that.`);
  }
  if (isNewEnough(process.version)) return process.execPath;
  return existsSync(INSTALLED) ? INSTALLED : undefined;
}
