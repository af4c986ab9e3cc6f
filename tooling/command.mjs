// Bundles the command. Most of a start would be Node reading the hundreds of files of Effect and the metrics SDK, so
// the command has its own copy of them. The library's entries import the installed ones, which they share with their user.
import { isBuiltin } from "node:module";
import { join, relative } from "node:path";
import { COMMAND_ENTRIES, readManifest, root } from "./layout.mjs";
import { noticesOf } from "./notices.mjs";

/** What a server loads before it answers, and what must share its copy of Effect. The rest is loaded on use. */
const IS_COPIED = /^(effect$|@effect\/|@opentelemetry\/(api|sdk-metrics)$|(unbash|fzstd)$)/;

/**
 * An `import` of one of Node's modules reads each of its exports, and so loads much that nobody asked for. Here a named
 * import loads its module when it is first used. esbuild keeps the prototype of what a CommonJS module exports.
 */
const builtinsOnUse = {
  name: "builtins-on-use",
  setup(build) {
    build.onResolve({ filter: /^[\w:/]+$/ }, ({ path, kind, importer }) => {
      if (!isBuiltin(path)) return undefined;
      const isOurs = kind === "import-statement" && !importer.includes("node_modules");
      return { path: path.replace(/^(node:)?/, "node:"), namespace: isOurs ? "builtin-on-use" : "builtin" };
    });
    const load = (path) => `process.getBuiltinModule(${JSON.stringify(path)})`;
    build.onLoad({ filter: /^/, namespace: "builtin" }, ({ path }) => ({
      contents: `module.exports = ${load(path)};`,
    }));
    build.onLoad({ filter: /^/, namespace: "builtin-on-use" }, ({ path }) => ({
      contents: `const get = (_, name, self) => {
        if (name === "__esModule") return undefined;
        return Object.defineProperty(self, name, { value: ${load(path)}[name] })[name];
      };
      module.exports = Object.create(new Proxy({}, { get }));`,
    }));
  },
};

/** A prompt waits for it before a server can start, so it too is one CommonJS file. */
const DETACH = "cli-detach";

/** Keeps what is imported on use out of a file: each such module is one of the command's other entries. */
const lazyImportsAsEntries = {
  name: "lazy-imports-as-entries",
  setup(build) {
    build.onResolve({ filter: /^\./ }, ({ path, kind, resolveDir }) => {
      if (kind !== "dynamic-import") return undefined;
      const source = relative(root, join(resolveDir, path));
      const name = Object.keys(COMMAND_ENTRIES).find((each) => COMMAND_ENTRIES[each] === source);
      if (name === undefined) return { errors: [{ text: `Add ${source} to COMMAND_ENTRIES in tooling/layout.mjs.` }] };
      return name === DETACH ? { path: name, namespace: "required" } : { path: `./${name}.js`, external: true };
    });
    build.onResolve({ filter: /\.cjs$/, namespace: "required" }, ({ path }) => ({ path, external: true }));
    build.onLoad({ filter: /^/, namespace: "required" }, ({ path }) => ({
      contents: `module.exports = require("./${path}.cjs");`,
    }));
  },
};

/** `bundle` takes esbuild's options. Gives the command's files, and the licences of what was copied into them. */
export async function bundleCommand(bundle) {
  const { cli, [DETACH]: detach, "sqlite-worker": worker, ...others } = COMMAND_ENTRIES;
  const options = {
    external: Object.keys(readManifest(".").dependencies).filter((name) => !IS_COPIED.test(name)),
    // The ES modules of a library, where it has them, let its unused parts be left out.
    mainFields: ["module", "main"],
    // A fifth of a server's start is spent reading source. Names are kept, for stack traces.
    minifyWhitespace: true,
    minifySyntax: true,
    lineLimit: 200,
  };
  const builds = await Promise.all([
    // One file holds all that a hook needs. It is CommonJS, since Node takes a sixth longer to start on an ES module.
    bundle({
      ...options,
      entryPoints: { cli, [DETACH]: detach },
      splitting: false,
      format: "cjs",
      outExtension: { ".js": ".cjs" },
      plugins: [lazyImportsAsEntries, builtinsOnUse],
    }),
    bundle({ ...options, entryPoints: { "sqlite-worker": worker }, splitting: false, plugins: [builtinsOnUse] }),
    bundle({ ...options, entryPoints: others, plugins: [builtinsOnUse] }),
  ]);
  const notices = noticesOf(builds.flat().flatMap(({ sources }) => sources));
  return [
    ...builds.flat(),
    { name: "THIRD-PARTY-LICENSES.txt", text: notices },
    // For `node dist/cli.js`, which is how a clone is run.
    { name: "cli.js", text: 'import "./cli.cjs";\n' },
  ];
}
