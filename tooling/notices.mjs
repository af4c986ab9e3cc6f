import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { readManifest, root } from "./layout.mjs";

const PACKAGE_FOLDER = /^.*node_modules\/(@[^/]+\/)?[^/]+/;

/** The text of a file, or of each file in a folder. */
const textsAt = (path) =>
  statSync(path).isDirectory()
    ? readdirSync(path).flatMap((name) => textsAt(join(path, name)))
    : [readFileSync(path, "utf8").trim()];

/** A package that has no file for its licence has it at the end of its README. */
function licenceIn(folder) {
  const read = (pattern) =>
    readdirSync(join(root, folder))
      .filter((name) => pattern.test(name))
      .flatMap((name) => textsAt(join(root, folder, name)))
      .join("\n\n");
  const text = read(/^(licen[cs]e|notice|copying)/i) || /^#+ licen[cs]e\s+(.*)/ims.exec(read(/^readme/i))?.[1];
  if (!text) throw new Error(`${folder} would be copied into the bundle, but its licence cannot be found.`);
  return text;
}

/** The licences of the libraries that these files, named from the repository's root, belong to. */
export function noticesOf(sources) {
  const folders = new Set(sources.flatMap((source) => PACKAGE_FOLDER.exec(source)?.[0] ?? []));
  const notices = [...folders].map((folder) => {
    const { name, version, license } = readManifest(folder);
    return `== ${name} ${version} (${license}) ==\n\n${licenceIn(folder)}\n`;
  });
  return ["turngate includes code from these libraries.\n", ...new Set(notices.sort())].join("\n");
}
