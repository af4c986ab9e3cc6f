// Only an install from git needs the script `prepare`, but npm warns of it in a tarball too. So it is left out while a package is made.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../layout.mjs";

const FILE = join(root, "package.json");
const PREPARE = '    "prepare": "node tooling/scripts/bootstrap.mjs prepare",\n';

const withoutPrepare = () => readFileSync(FILE, "utf8").replace(PREPARE, "");

export const dropPrepare = () => writeFileSync(FILE, withoutPrepare());

export const restorePrepare = () => writeFileSync(FILE, withoutPrepare().replace(/^(?= +"prepack":)/m, PREPARE));
