// Runs the manual's recipes against the built package, as a program that depends on it would.
import { execFile } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { build } from "esbuild";
import { expect, onTestFinished, test } from "vitest";

async function run(code, file = "main.mjs") {
  const cwd = mkdtempSync(join(tmpdir(), "turngate-recipe-"));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  symlinkSync(join(import.meta.dirname, "node_modules"), join(cwd, "node_modules"));
  writeFileSync(join(cwd, file), code);
  const { stdout } = await promisify(execFile)(process.execPath, [file], { cwd, timeout: 100_000 });
  return stdout.trim();
}

const manual = readFileSync(new URL("../../docs/recipes.md", import.meta.url), "utf8");
const recipes = manual.split(/^## /m).slice(1);

test.each(recipes.map((text) => [text.split("\n")[0], text.match(/```js\n(.*?)```/s)[1]]))("%s", async (_, code) => {
  expect((await run(code)).split("\n")).toEqual(code.match(/(?<=\/\/ → ).*/g));
});

test.each([
  ["esm", "openGate", "turngate", [], "--external:turngate"],
  ["cjs", "openGate", "turngate", [], "--external:turngate"],
  ["esm", "openGate", "turngate", ["turngate"], "opened"],
  ["cjs", "connectGate", "turngate/client", [], "turngate serve"],
])("bundled as %s, %s from %s with external %j says %s", async (format, name, from, external, expected) => {
  const contents = `
    import { ${name} } from "${from}";
    ${name}({ dataDir: "queue" }).then((gate) => gate.close()).then(() => "opened", String).then(console.log);`;
  const stdin = { contents, resolveDir: import.meta.dirname };
  const options = { stdin, bundle: true, platform: "node", format, external, write: false, logLevel: "silent" };
  const [{ text }] = (await build(options)).outputFiles;
  expect(await run(text, format === "cjs" ? "main.cjs" : "main.mjs")).toContain(expected);
});
