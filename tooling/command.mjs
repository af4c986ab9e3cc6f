// Bundles the command, which shares no file with the library's entries.
import { isBuiltin } from "node:module";
import { join, relative } from "node:path";
import { APART_ENTRIES, COMMAND_ENTRIES, readManifest, root } from "./layout.mjs";

/**
 * An `import` of one of Node's modules reads each of its exports, and so loads much that nobody asked for. Here a named
 * import loads its module when it is first used. esbuild keeps the prototype of what a CommonJS module exports.
 */
const builtinsOnUse = {
  name: "builtins-on-use",
  setup(build) {
    build.onResolve({ filter: /^[\w:/]+$/ }, ({ path, kind, importer }) => {
      // An `import()` is on use already, and would find no names in a CommonJS module.
      if (!isBuiltin(path) || kind === "dynamic-import") return undefined;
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

function entryOf(folder, path) {
  const source = relative(root, join(folder, path));
  return Object.keys(COMMAND_ENTRIES).find((name) => COMMAND_ENTRIES[name] === source);
}

/** Keeps what is imported on use out of a file: each such module is one of the command's other entries. */
const lazyImportsAsEntries = {
  name: "lazy-imports-as-entries",
  setup(build) {
    build.onResolve({ filter: /^\./ }, ({ path, kind, resolveDir }) => {
      if (kind !== "dynamic-import") return undefined;
      const name = entryOf(resolveDir, path);
      if (name === undefined) return { errors: [{ text: `Add ${path} to COMMAND_ENTRIES in tooling/layout.mjs.` }] };
      return name === DETACH ? { path: name, namespace: "required" } : { path: `./${name}.js`, external: true };
    });
    build.onResolve({ filter: /\.cjs$/, namespace: "required" }, ({ path }) => ({ path, external: true }));
    build.onLoad({ filter: /^/, namespace: "required" }, ({ path }) => ({
      contents: `module.exports = require("./${path}.cjs");`,
    }));
  },
};

const apartEntries = {
  name: "apart-entries",
  setup(build) {
    build.onResolve({ filter: /^\..*\.ts$/ }, ({ path, kind, resolveDir }) => {
      const name = kind === "dynamic-import" && entryOf(resolveDir, path);
      return name in APART_ENTRIES ? { path: `./${name}.js`, external: true } : undefined;
    });
  },
};

/** `bundle` takes esbuild's options. Gives the command's files. */
export async function bundleCommand(bundle) {
  const { cli, [DETACH]: detach, "sqlite-worker": worker, ...rest } = COMMAND_ENTRIES;
  const others = Object.fromEntries(Object.entries(rest).filter(([name]) => !(name in APART_ENTRIES)));
  const options = {
    // A server has no user to share the telemetry API with, and starts sooner with its own copy.
    external: Object.keys(readManifest(".").dependencies).filter((name) => name !== "@opentelemetry/api"),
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
    bundle({ ...options, entryPoints: others, plugins: [apartEntries, builtinsOnUse] }),
    bundle({
      ...options,
      entryPoints: APART_ENTRIES,
      splitting: false,
      mainFields: ["main"],
      plugins: [builtinsOnUse],
    }),
  ]);
  return [
    ...builds.flat(),
    // For `node dist/cli.js`, which is how a clone is run.
    { name: "cli.js", text: 'import "./cli.cjs";\n', sources: [] },
  ];
}
