import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { basename, join } from "node:path";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { ENTRIES, LIBRARY_ENTRIES, packageOf, readManifest, root, SOURCES } from "./layout.mjs";
import { externalsOf, filesOfBuilt, importsIn, isEffect } from "./testing/imports.ts";

const manifest = readManifest(".");
const published = manifest.dependencies;
const declared = Object.keys(published);
const read = (file) => readFileSync(join(root, file), "utf8");
const packagesAmong = (specifiers) => [...new Set(specifiers.filter((each) => !isBuiltin(each)).map(packageOf))];

const sources = JSON.parse(readFileSync(SOURCES, "utf8"));
const librariesIn = (files) =>
  packagesAmong(
    files
      .flatMap((file) => sources[basename(file)] ?? [])
      .flatMap((path) => /.*node_modules\/(.+)/.exec(path)?.[1] ?? []),
  );

describe("the published dependencies", () => {
  test("have the catalog's ranges", () => {
    const { catalog } = parse(read("pnpm-workspace.yaml"));
    expect(published).toEqual(Object.fromEntries(declared.map((name) => [name, catalog[name]])));
  });

  test("leave the choice of Effect, or of none, to the user", () => {
    expect(declared.filter(isEffect)).toEqual([]);
    expect(manifest).toMatchObject({
      peerDependencies: { effect: "*" },
      peerDependenciesMeta: { effect: { optional: true } },
    });
  });

  test("have no install script", () => {
    expect(manifest.optionalDependencies).toBeUndefined();
    const scripts = declared.flatMap((name) => Object.keys(readManifest(`node_modules/${name}`).scripts ?? {}));
    expect(scripts.filter((name) => /^(pre|post)?install$/.test(name))).toEqual([]);
  });

  test("are, with the user's Effect, what the bundle imports", async () => {
    const imported = packagesAmong(
      await externalsOf(
        Object.keys(ENTRIES)
          .map((name) => `dist/${name}.js`)
          .filter((file) => existsSync(join(root, file))),
        { lazy: true },
      ),
    );
    expect(imported.sort()).toEqual([...declared, "effect"].sort());
  });
});

describe("the built package", () => {
  test("the client loads no library until it reads a stream or gates a call", async () => {
    expect(packagesAmong(await externalsOf(["dist/client.js"], { lazy: true }))).toEqual([]);
    expect(librariesIn(await filesOfBuilt(["client"], { lazy: false }))).toEqual([]);
    expect(librariesIn(await filesOfBuilt(["client"], { lazy: true })).sort()).toEqual([
      "eventsource-parser",
      "fzstd",
      "lru-cache",
    ]);
  });

  test("the client, the library and the command start without the providers' package", async () => {
    const isLoaded = async (names, lazy) =>
      (await filesOfBuilt(names, { lazy }))
        .flatMap((file) => sources[basename(file)] ?? [])
        .some((path) => path.startsWith("packages/providers/"));
    expect(await isLoaded(["client", "index", "cli", "cli-dispatch"], false)).toBe(false);
    expect(await isLoaded(["client"], true)).toBe(true);
  });

  test("only the two services import the user's Effect", async () => {
    const importers = [];
    for (const name of [...Object.keys(LIBRARY_ENTRIES), "cli"]) {
      if ((await externalsOf([`dist/${name}.js`], { lazy: true })).some(isEffect)) importers.push(name);
    }
    expect(importers).toEqual(["effect", "effect4"]);
  });

  test("the library reports through its user's telemetry API", async () => {
    expect(await externalsOf(["dist/index.js"], { lazy: true })).toContain("@opentelemetry/api");
  });

  test("the library's own Effect shares no state with its user's", () => {
    const code = `await (await import("./dist/testing.js")).openTestGate();
      console.log("effect/GlobalValue" in globalThis);`;
    const { stdout } = spawnSync(process.execPath, ["--input-type=module", "-e", code], {
      cwd: root,
      encoding: "utf8",
    });
    expect(stdout).toBe("false\n");
  });

  test("the command starts without any library, and a hook loads one file", async () => {
    expect(await filesOfBuilt(["cli"], { lazy: false })).toEqual(["dist/cli.js", "dist/cli.cjs"]);
    expect(packagesAmong(await externalsOf(["dist/cli.js", "dist/cli-dispatch.js"], { lazy: false }))).toEqual([]);
    expect(librariesIn(await filesOfBuilt(["cli", "cli-dispatch"], { lazy: false }))).toEqual([]);
  });

  test("each library that is copied into the package ships with its licence", async () => {
    const copied = [...librariesIn(Object.keys(sources)), "better-sqlite3"];
    const notices = read("dist/THIRD-PARTY-LICENSES.txt").split(/^== /m);
    const hasLicence = (name) => notices.some((text) => text.startsWith(`${name} `) && /copyright/i.test(text));
    expect(copied).toContain("effect");
    expect(copied.filter((name) => !hasLicence(name))).toEqual([]);
  });

  test("the command runs as a program", () => {
    const { status, stdout } = spawnSync(join(root, manifest.bin.turngate), ["--version"], { encoding: "utf8" });
    expect(stdout).toContain(manifest.version);
    expect(status).toBe(0);
  });

  test.each([
    ["index", "openGate"],
    ["client", "connectGate"],
  ])("%s.d.ts declares %s without Effect", (name, exported) => {
    const text = read(`dist/${name}.d.ts`);
    expect(text).toContain(`function ${exported}`);
    expect(packagesAmong(importsIn(text))).toEqual([]);
    expect(text.replace(/\/\*[\s\S]*?\*\//g, "")).not.toMatch(/\bEffect\b/);
  });

  test.each(["effect", "effect4"])("%s.d.ts imports only the user's Effect", (name) => {
    expect(packagesAmong(importsIn(read(`dist/${name}.d.ts`)))).toEqual(["effect"]);
  });

  test("the dashboard is there, with every file that it names", () => {
    const named = [...read("dist/web/index.html").matchAll(/(?:src|href)="([^"]+)"/g)].map(([, path]) => path);
    expect(named).toContainEqual(expect.stringMatching(/^\/assets\/.+\.js$/));
    expect(named.filter((path) => !existsSync(join(root, "dist/web", path)))).toEqual([]);
  });

  test("every export has its files", () => {
    const files = Object.values(manifest.exports).flatMap((to) => (typeof to === "string" ? to : Object.values(to)));
    expect(files.filter((file) => !existsSync(join(root, file)))).toEqual([]);
  });
});

test("npm start replaces its shell, which would not pass signals on to the server", () => {
  expect(manifest.scripts.start).toMatch(/^exec /);
});
