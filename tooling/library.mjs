// Bundles the entries that users import. They hold their own Effect 3, and the two services also import the user's.
import { readManifest, USERS_EFFECT } from "./layout.mjs";

const usersEffect = {
  name: "users-effect",
  setup(build) {
    build.onResolve({ filter: /^(#effect|effect4)\// }, ({ path }) => ({
      path: path.replace(USERS_EFFECT, "effect"),
      external: true,
      sideEffects: false,
    }));
  },
};

/** Copies of Effect 3 share their state through a global, which would hand our objects to a user's other version. */
const ownGlobals = {
  name: "own-globals",
  setup(build) {
    build.onLoad({ filter: /\/effect\/dist\/esm\/GlobalValue\.js$/ }, () => ({
      contents: `const values = new Map();
      export const globalValue = (id, make) => (values.has(id) ? values : values.set(id, make())).get(id);`,
    }));
  },
};

/** `bundle` takes esbuild's options. */
export function bundleLibrary(bundle, entryPoints) {
  return bundle({
    entryPoints,
    external: Object.keys(readManifest(".").dependencies),
    plugins: [usersEffect, ownGlobals],
  });
}
