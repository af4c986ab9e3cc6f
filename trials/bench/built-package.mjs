import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";

const fromRoot = createRequire(new URL("../../package.json", import.meta.url));

/** Imports `turngate` or one of its subpaths through the published exports, so a benchmark measures what users get. */
export const importBuilt = (specifier) => import(pathToFileURL(fromRoot.resolve(specifier)).href);
