import { statSync } from "node:fs";
import { delimiter, join } from "node:path";

/** The headless shell comes first: it opens a page for a fifth of the CPU time, having no window to draw around it. */
const NAMES = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];

const isFile = (path) => statSync(path, { throwIfNoEntry: false })?.isFile() === true;

/** `undefined` means that the browser tests may be skipped. Where they may not, this throws. */
export function findChromium(env = process.env) {
  const chosen = env.TURNGATE_CHROMIUM;
  if (chosen) {
    if (isFile(chosen)) return chosen;
    throw new Error(`TURNGATE_CHROMIUM must name Chromium's program, and ${chosen} is not a file.`);
  }
  const folders = (env.PATH ?? "").split(delimiter).filter(Boolean);
  const found = NAMES.flatMap((name) => folders.map((folder) => join(folder, name))).find(isFile);
  if (found === undefined && /^(true|1)$/i.test(env.CI ?? "")) {
    throw new Error("CI may not skip the browser tests: install Chromium, or set TURNGATE_CHROMIUM to its path.");
  }
  return found;
}
