// Runs the built services in projects that have either version of Effect.
import { execFile } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";

const ROOT = join(import.meta.dirname, "../..");
const EFFECTS = { 3: "effect", 4: "effect4" };

const manual = readFileSync(join(ROOT, "docs/reference/library.md"), "utf8");
const [, sample] = manual.match(/^## Effect$.*?```ts\n(.*?)```/ms);

/** Runs the manual's sample on `entry`. The package is copied, since a link would find the workspace's Effect. */
async function run(entry, { programHas, packageHas = programHas }) {
  const cwd = mkdtempSync(join(tmpdir(), "turngate-effect-"));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  const installed = join(cwd, "node_modules/turngate");
  for (const part of ["dist", "migrations", "package.json", "node_modules/@opentelemetry/api"]) {
    cpSync(join(ROOT, part), join(installed, part), { recursive: true, dereference: true });
  }
  const effect = (version) => join(import.meta.dirname, "node_modules", EFFECTS[version]);
  symlinkSync(effect(programHas), join(cwd, "node_modules/effect"));
  symlinkSync(effect(packageHas), join(installed, "node_modules/effect"));
  writeFileSync(join(cwd, "main.mjs"), sample.replace(/turngate\/effect4?/, entry));
  const { stdout, stderr } = await promisify(execFile)(process.execPath, ["main.mjs"], { cwd }).catch((error) => error);
  return stdout + stderr;
}

test.each([
  ["turngate/effect", { programHas: 3 }, /^[^\n]*has a slot"?\n$/],
  ["turngate/effect4", { programHas: 4 }, /^[^\n]*has a slot\n$/],
  ["turngate/effect", { programHas: 4 }, /TurngateError: .*import from "turngate\/effect4"/],
  ["turngate/effect", { programHas: 4, packageHas: 3 }, /TurngateError: .*import from "turngate\/effect4"/],
  ["turngate/effect4", { programHas: 3 }, /TurngateError: .*import from "turngate\/effect"/],
])("%s, with the Effects %j, prints %s", async (entry, versions, expected) => {
  expect(await run(entry, versions)).toMatch(expected);
});
