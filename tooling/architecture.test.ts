import { readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { transformSync } from "esbuild";
import { describe, expect, test } from "vitest";
import { packageOf, readManifest, root } from "./layout.mjs";
import { filesOf, importsIn, isEffect, isTestCode, members } from "./testing/imports.ts";

/** A member's source may import only from the layers before its own. */
const LAYERS = [
  ["packages/contracts"],
  ["packages/providers"],
  ["packages/scheduler", "packages/host", "packages/store", "packages/gate", "packages/agents"],
  ["packages/admission", "packages/simulation"],
  ["apps/server", "packages/turngate", "apps/web"],
  ["apps/cli"],
];

const MOST_FILES_IN_A_FOLDER = 17;

/** Members that are known to break the rule on cycles or the one on folders. */
const EXCUSED = {
  cycles: [],
  folders: [],
};

const read = (file) => readFileSync(join(root, file), "utf8");
const sourceOf = (member) => filesOf(member).filter((file) => !isTestCode(file));
const target = (file, specifier) => (specifier.startsWith(".") ? posix.join(file, "..", specifier) : specifier);

/** The imports of these files that break a rule, each with its file. Relative ones are given from the root. */
const offences = (files, isForbidden) =>
  files.flatMap((file) =>
    importsIn(read(file))
      .map((specifier) => target(file, specifier))
      .filter(isForbidden)
      .map((imported) => `${file} imports ${imported}`),
  );

/** One cycle for each import that closes one, as the files along it. */
function cyclesAmong(files, textOf) {
  const [cycles, visited] = [[], new Set()];
  const visit = (file, path) => {
    if (path.includes(file)) cycles.push([...path.slice(path.indexOf(file)), file].join(" > "));
    if (visited.has(file) || !files.includes(file)) return;
    visited.add(file);
    for (const specifier of new Set(importsIn(textOf(file)))) visit(target(file, specifier), [...path, file]);
  };
  for (const file of files) visit(file, []);
  return cycles;
}

function crowdedFolders(files) {
  const folders = files.map((file) => posix.dirname(file));
  return [...new Set(folders)]
    .map((folder) => ({ folder, files: folders.filter((each) => each === folder).length }))
    .filter((each) => each.files > MOST_FILES_IN_A_FOLDER);
}

test("a cycle is noticed through any kind of import, and a shared import is none", () => {
  const texts = {
    "src/a.ts": 'import type { B } from "./in/b.ts"; import "./shared.ts";',
    "src/in/b.ts": 'export * from "../c.ts"; import "../shared.ts";',
    "src/c.ts": 'type A = import("./a.ts").A;',
    "src/shared.ts": 'import "node:fs";',
  };
  expect(cyclesAmong(Object.keys(texts), (file) => texts[file])).toEqual([
    "src/a.ts > src/in/b.ts > src/c.ts > src/a.ts",
  ]);
});

test("a crowded folder is noticed, and its subfolders count apart", () => {
  const filled = (folder, length) => Array.from({ length }, (_, index) => `${folder}/${index}.ts`);
  expect(crowdedFolders([...filled("src", 17), ...filled("src/in", 18)])).toEqual([{ folder: "src/in", files: 18 }]);
});

test("every member has a layer", () => {
  expect(LAYERS.flat().sort()).toEqual(members.toSorted());
});

describe.each(LAYERS.flatMap((layer, depth) => layer.map((member) => [member, depth])))("%s", (member, depth) => {
  test("imports only from lower layers, and by package name", () => {
    const lower = LAYERS.slice(0, depth)
      .flat()
      .map((each) => readManifest(each).name);
    const isForbidden = (imported) =>
      imported.startsWith("@turngate/")
        ? !lower.includes(packageOf(imported))
        : /^(packages|apps|tooling|trials)\//.test(imported) && !imported.startsWith(`${member}/`);
    expect(sourceOf(member)).not.toEqual([]);
    expect(offences(sourceOf(member), isForbidden)).toEqual([]);
  });

  test.skipIf(EXCUSED.cycles.includes(member))("has no import cycle, even of types alone", () => {
    expect(cyclesAmong(sourceOf(member), read)).toEqual([]);
  });

  test.skipIf(EXCUSED.folders.includes(member))(
    `has at most ${MOST_FILES_IN_A_FOLDER} source files side by side`,
    () => {
      expect(crowdedFolders(sourceOf(member))).toEqual([]);
    },
  );

  test("keeps test code out of its source", () => {
    expect(offences(sourceOf(member), isTestCode)).toEqual([]);
  });

  test("imports Effect's packages by subpath, since each is slow to load whole", () => {
    expect(offences(sourceOf(member), (imported) => isEffect(imported) && imported === packageOf(imported))).toEqual(
      [],
    );
  });
});

const IMPURE = "Date.now Math.random setTimeout setInterval setImmediate queueMicrotask performance process crypto";

/** esbuild's `define` marks only the globals, so a comment or a local of the same name does not count. */
function impureUses(source) {
  const define = Object.fromEntries(IMPURE.split(" ").map((name) => [name, `IMPURE_${name.replace(".", "_")}`]));
  const { code } = transformSync(source, { loader: "ts", minifyWhitespace: true, define });
  return [/(?<=IMPURE_)\w+/g, /(?<=new )Date\b(?!\([^)])/g].flatMap((pattern) => code.match(pattern) ?? []);
}

/** A folder of the scheduler imports only from those before it. The files beside the folders may import from any. */
const SCHEDULER_FOLDERS =
  "collections order state clocks quotas hosts limits turns line holders commands sessions guard reading";

test("the scheduler's folders import one way", () => {
  const order = SCHEDULER_FOLDERS.split(" ");
  const folderOf = (file) => /^packages\/scheduler\/src\/(\w+)\//.exec(file)?.[1];
  const depthOf = (file) => (folderOf(file) ? order.indexOf(folderOf(file)) : order.length);
  const files = sourceOf("packages/scheduler");
  expect([...new Set(files.flatMap((file) => folderOf(file) ?? []))].sort()).toEqual(order.toSorted());
  const isAbove = (file) => (imported) => imported.startsWith("packages/") && depthOf(imported) > depthOf(file);
  expect(files.flatMap((file) => offences([file], isAbove(file)))).toEqual([]);
});

describe("the scheduler is pure", () => {
  const files = sourceOf("packages/scheduler");

  test("it imports nothing but the plain contracts", () => {
    const isAllowed = (imported) => imported === "@turngate/contracts" || imported.startsWith("packages/scheduler/");
    expect(offences(files, (imported) => !isAllowed(imported))).toEqual([]);
  });

  test("it uses no clock, randomness, timer or process state", () => {
    expect(impureUses("Date.now(); new Date(); process.pid; (crypto) => crypto.x;")).toEqual([
      "Date_now",
      "process",
      "Date",
    ]);
    const uses = files.flatMap((file) => impureUses(read(file)).map((use) => `${file} uses ${use}`));
    expect(uses).toEqual([]);
  });
});

test("the gate, the providers and the contracts are free of Effect, and load no schema unasked", () => {
  const isSchema = (path) => /^(@turngate\/contracts|packages\/contracts\/src)\/schemas/.test(path);
  const files = ["packages/gate", "packages/providers", "packages/contracts"].flatMap(sourceOf);
  expect(offences(files, isEffect)).toEqual([]);
  expect(
    offences(
      files.filter((file) => !isSchema(file)),
      isSchema,
    ),
  ).toEqual([]);
});
