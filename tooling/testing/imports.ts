import { readdirSync } from "node:fs";
import { join } from "node:path";
import ts from "@typescript/typescript6";
import { build } from "esbuild";
import { root } from "../layout.mjs";

export const members = ["packages", "apps"].flatMap((group) =>
  readdirSync(join(root, group)).map((name) => `${group}/${name}`),
);

export const isEffect = (specifier: string): boolean => /^(#?effect4?($|\/)|@effect\/)/.test(specifier);

export const isTestCode = (file: string): boolean => /\.test\.tsx?$|\/testing\//.test(file);

/** Every TypeScript file of a workspace member, from the repository's root. */
export const filesOf = (member: string): string[] =>
  readdirSync(join(root, member, "src"), { recursive: true, encoding: "utf8" })
    .filter((file) => /\.tsx?$/.test(file))
    .map((file) => `${member}/src/${file}`);

/** What a file imports or re-exports: statically, lazily or for types alone. */
export const importsIn = (text: string): string[] =>
  ts.preProcessFile(text, true, true).importedFiles.map(({ fileName }) => fileName);

/** `lazy` also follows `import()`. */
async function follow(entries: string[], lazy: boolean): Promise<{ files: string[]; externals: string[] }> {
  const { metafile } = await build({
    absWorkingDir: root,
    entryPoints: entries,
    outdir: "unwritten",
    write: false,
    metafile: true,
    bundle: true,
    packages: "external",
    platform: "node",
    format: "esm",
    logLevel: "silent",
  });
  const files = new Set(entries);
  const externals = new Set<string>();
  for (const file of files) {
    for (const { path, kind, external } of metafile.inputs[file].imports) {
      // esbuild makes a `require` of another built file only from an `import()`.
      const isOnUse = kind === "dynamic-import" || (kind === "require-call" && !external);
      if (lazy || !isOnUse) (external ? externals : files).add(path);
    }
  }
  return { files: [...files], externals: [...externals].filter((path) => path !== "<runtime>") };
}

/** The modules outside dist/ that built entries import, through their chunks. */
export const externalsOf = async (entries: string[], { lazy }: { lazy: boolean }): Promise<string[]> =>
  (await follow(entries, lazy)).externals;

/** The files in dist/ that the entries of these names load. */
export async function filesOfBuilt(names: string[], { lazy }: { lazy: boolean }): Promise<string[]> {
  const entries = names.map((name) => `dist/${name}.js`);
  return (await follow(entries, lazy)).files;
}
