import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));

/** The published files. */
export const dist = join(root, "dist");

/** What the build needs between its steps, and does not publish. */
export const workshop = join(root, "tooling/dist");

/** By built file, the sources that it was made of. */
export const SOURCES = join(workshop, "sources.json");

export const mergedTypes = join(workshop, "types");

/** The entries that users import, which get declarations. */
export const LIBRARY_ENTRIES = {
  index: "packages/turngate/src/index.ts",
  client: "packages/turngate/src/client.ts",
  effect: "packages/turngate/src/effect.ts",
  effect4: "packages/turngate/src/effect4.ts",
  testing: "packages/turngate/src/test-gate.ts",
};

/** Large CommonJS libraries that a server loads on use. They share no file with the rest, so its start reads none of them. */
export const APART_ENTRIES = {
  "telemetry-sdk": "apps/server/src/telemetry/sdk.ts",
  "telemetry-serializer": "apps/server/src/telemetry/serializer.ts",
};

/**
 * The command, which is built whole: the file that starts it, what that file imports on use, the supervisor, and the
 * store's thread. The library starts that thread too, and shares no module with it.
 */
export const COMMAND_ENTRIES = {
  cli: "apps/cli/src/main.ts",
  "cli-dispatch": "apps/cli/src/dispatch.ts",
  "cli-detach": "apps/cli/src/background/detach.ts",
  "cli-misrouting": "apps/cli/src/hook/misrouting.ts",
  supervisor: "apps/cli/src/background/supervisor.ts",
  "sqlite-worker": "packages/store/src/sqlite/sqlite-worker.ts",
  ...APART_ENTRIES,
};

export const ENTRIES = {
  ...LIBRARY_ENTRIES,
  ...COMMAND_ENTRIES,
};

/** The built command, which is what tests run. */
export const CLI = join(dist, "cli.cjs");

/** How the source names the user's Effect, which the built package imports as `effect`. */
export const USERS_EFFECT = /^(#effect|effect4)(?=\/)/;

export const readManifest = (folder) => JSON.parse(readFileSync(join(root, folder, "package.json"), "utf8"));

/** `effect/Effect` gives `effect`; `@effect/sql/Statement` gives `@effect/sql`. */
export const packageOf = (specifier) => specifier.split("/", specifier.startsWith("@") ? 2 : 1).join("/");
