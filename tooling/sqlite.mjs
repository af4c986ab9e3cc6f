// Copies SQLite's driver into dist/sqlite. As a dependency, either version would make an installer run a script or
// warn of one. packages/store/src/sqlite/driver.ts loads these copies.
import * as fs from "node:fs";
import { dirname, join, relative } from "node:path";
import { dist, root, workshop } from "./layout.mjs";

const installed = (name) => fs.realpathSync(join(root, "packages/store/node_modules", name));

const filesIn = (folder, part) =>
  fs
    .readdirSync(join(folder, part), { recursive: true })
    .map((name) => join(part, name))
    .filter((name) => fs.statSync(join(folder, name)).isFile());

/** A program may have the file mapped, so it is replaced, and never written over. */
function copy(from, to) {
  const content = fs.readFileSync(from);
  if (fs.existsSync(to) && content.equals(fs.readFileSync(to))) return;
  const scratch = join(workshop, `sqlite-${process.pid}`);
  fs.mkdirSync(dirname(to), { recursive: true });
  fs.writeFileSync(scratch, content);
  fs.renameSync(scratch, to);
}

/** Gives the copied packages' folders, from the repository's root. */
export function copySqlite() {
  const target = join(dist, "sqlite");
  const copyParts = (folder, version, parts) => {
    for (const name of parts.flatMap((part) => filesIn(folder, part)))
      copy(join(folder, name), join(target, version, name));
    return relative(root, folder);
  };
  // Version 13 has a binary for each system, which any Node from 22 can load.
  const folders = [copyParts(installed("better-sqlite3-13"), "13", ["lib", "prebuilds"])];
  // Node 20 needs version 12, and the only binary at hand is the one that was installed for this machine.
  if (Number.parseInt(process.versions.node, 10) < 22) {
    const folder = installed("better-sqlite3");
    folders.push(copyParts(folder, "12", ["lib"]));
    copy(
      join(folder, "build/Release/better_sqlite3.node"),
      join(target, `12/${process.platform}-${process.arch}.node`),
    );
  }
  const manifest = join(target, "package.json");
  if (!fs.existsSync(manifest)) fs.writeFileSync(manifest, '{ "type": "commonjs" }\n');
  return folders;
}
