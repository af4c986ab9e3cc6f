// Emits declarations for the private packages, and merges them into one self-contained file for each public entry.
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { rollup } from "rollup";
import { dts } from "rollup-plugin-dts";
import { LIBRARY_ENTRIES, mergedTypes, packageOf, readManifest, root, USERS_EFFECT, workshop } from "./layout.mjs";
import { plainValues } from "./schemas/plain-values.mjs";

const declarationOf = (path) => path.replace(/(\.d)?\.[jt]s$/, ".d.ts");

/** Points imports at the emitted declarations, where the packages' own exports point at source. */
function resolveWithin(emitted) {
  return {
    name: "workspace-declarations",
    resolveId(specifier, importer) {
      if (!importer) return specifier;
      if (specifier.startsWith(".")) return declarationOf(resolve(dirname(importer), specifier));
      if (!specifier.startsWith("@turngate/")) {
        return { id: specifier.replace(USERS_EFFECT, "effect"), external: true, moduleSideEffects: false };
      }
      const name = packageOf(specifier);
      const folder = name.replace("@turngate", "packages");
      return declarationOf(join(emitted, folder, readManifest(folder).exports[specifier.replace(name, ".")]));
    },
  };
}

async function merge(emitted) {
  // One entry at a time: a shared chunk could bring Effect into an entry that is free of it.
  for (const [name, source] of Object.entries(LIBRARY_ENTRIES)) {
    const merged = await rollup({
      input: declarationOf(join(emitted, source)),
      plugins: [resolveWithin(emitted), plainValues(emitted), dts()],
    });
    await merged.write({ file: join(mergedTypes, `${name}.d.ts`), format: "es" });
    await merged.close();
  }
}

mkdirSync(workshop, { recursive: true });
const emitted = mkdtempSync(join(workshop, "emitted-"));
try {
  const project = join(root, "tooling/tsconfig.declarations.json");
  const tsc = spawnSync(join(root, "tooling/node_modules/.bin/tsc"), ["-p", project, "--outDir", emitted], {
    stdio: "inherit",
  });
  if (tsc.error) throw tsc.error;
  if (tsc.status === 0) await merge(emitted);
  else process.exitCode = 1;
} finally {
  rmSync(emitted, { recursive: true, force: true });
}
