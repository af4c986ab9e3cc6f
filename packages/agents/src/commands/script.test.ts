import { parse } from "unbash";
import { expect, test, vi } from "vitest";
import { commandsIn } from "./script.ts";
import { signatureOf } from "./signature.ts";

// An earlier file may have loaded the modules that use it.
vi.hoisted(() => vi.resetModules());
vi.mock("unbash", { spy: true });

const nested = (open, close, depth) => `${open.repeat(depth)}a${close.repeat(depth)};`;

test.each([
  ["shells within substitutions", nested('sh -c "$(', ')"', 16)],
  ["long shells within substitutions", `sh -c "$(sh -c "$(sh -c "$(${"a ".repeat(2000)})")")";`.repeat(4)],
  ["deep substitutions", nested("$(", ")", 250).repeat(21)],
  ["deep process substitutions", nested("<(", ")", 250).repeat(21)],
  ["substitutions that only an inner shell sees", `sh -c ${nested("\\$\\(", "\\)", 100)}`.repeat(26)],
])("the parser's work is bounded on %s", (_, script) => {
  vi.mocked(parse).mockClear();
  expect(commandsIn(`npm test; ${script}`)[0]).toEqual(["npm", "test"]);
  const parsed = vi.mocked(parse).mock.calls.join("");
  expect(parsed.length).toBeLessThanOrEqual(3 * 16_384);
  expect(parsed.match(/[$<]\(/g).length).toBeLessThanOrEqual(128);
});

test("a command is found after a long document, many substitutions, or within a long inner script", () => {
  const document = `cat > a.js <<'EOF'\n${"f(`${a}`, (b));\n".repeat(900)}EOF\n`;
  for (const script of [`${document}make`, `${"a=$(pwd);".repeat(100)}make`, `sh -c '${"#\n".repeat(8000)}make'`]) {
    expect(commandsIn(script).at(-1)).toEqual(["make"]);
  }
});

test("a signature reads a bounded number of commands and words", () => {
  const shownOf = (script) => signatureOf(["env", "sh", "-c", script]).shown;
  expect(shownOf("a;".repeat(8000)).filter((word) => word === "a")).toHaveLength(200);
  expect(shownOf(`${"env ".repeat(1000)}make`)).toEqual(["env"]);
});
