import { existsSync, lstatSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

const MANIFEST = /(^|\/)node_modules\/(@[^/]+\/)?[^/.][^/]*\/package\.json$/;

/** Links are not followed, so that pnpm's layout counts each package once. */
const filesIn = (folder) =>
  readdirSync(folder, { withFileTypes: true }).flatMap((entry) =>
    entry.isDirectory() ? filesIn(join(folder, entry.name)) : join(folder, entry.name),
  );

function packageAt(path) {
  const { name, version, scripts = {} } = JSON.parse(readFileSync(path, "utf8"));
  // Installers compile a package that has this file, unasked.
  const isNative = existsSync(join(dirname(path), "binding.gyp"));
  return {
    name,
    version,
    hasScript: isNative || ["preinstall", "install", "postinstall"].some((key) => key in scripts),
  };
}

/** The packages that are installed in a project, and the disk that they take. */
export function footprintOf(project) {
  const files = filesIn(join(project, "node_modules"));
  return {
    packages: files.filter((path) => MANIFEST.test(path)).map(packageAt),
    megabytes: files.reduce((bytes, path) => bytes + lstatSync(path).blocks * 512, 0) / 1e6,
  };
}
