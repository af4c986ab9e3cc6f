import { applySettingsPatch } from "@turngate/contracts/schemas";
import { expect, test } from "vitest";
import { weigh } from "./weight.ts";

const save = (heavyCommands, stored = {}) => applySettingsPatch({ heavyCommands: stored }, { heavyCommands }).settings;

test("the longest of the user's patterns decides", () => {
  const patterns = { just: true, "just fmt": false, "*/all-*.sh": true, "npm run lint": false };
  const scripts = ["just go", "just fmt src", "./bin/all-up.sh -v", "npm run lint", "justify"];
  expect(scripts.map((script) => weigh(script, "/", patterns).weight)).toEqual([
    "heavy",
    "light",
    "heavy",
    "light",
    "unknown",
  ]);
});

test.each([
  ["CI=1 ./e2e.sh", ["A=2 CI=1 ./e2e.sh -v", "env CI=1 bash e2e.sh", "export CI=1; ./e2e.sh"], ["CI=0 ./e2e.sh"]],
  ["cd web && ./bundle.sh", ["cd /shop/web; ./bundle.sh | tail"], ["cd api && ./bundle.sh", "cd web && ls"]],
  ["./gen.sh > out.log", ["./gen.sh", "nice ./gen.sh 2>&1"], ["cat out.log"]],
  ["./gen.sh 2>&1 | tee log", ["./gen.sh"], ["ls | tee log"]],
  [
    "./scripts/e2e-*",
    ["bash scripts/e2e-all.sh", "/shop/scripts/e2e-a", "cd scripts && sh -e ./e2e-a.sh"],
    ["cat scripts/e2e-all.sh", "other/scripts/e2e-a"],
  ],
  ["~/bin/job", ["/home/a/bin/job"], ["job"]],
  ["npm run gen", ["timeout 9 npm -s run gen"], ["npm run generate"]],
  ["pnpm gen", ["pnpm run gen"], ["pnpm gem"]],
  ["npm run", ["npm run gen"], ["npm ls"]],
  ["job  -k 'a b'", ['uv run job -k "a b"'], ["job -k a b"]],
  ["./a && ./b", ["./a; ls; ./b"], ["./a", "./b; ./a"]],
  ["time sh -c 'job all'", ["job all"], ["job"]],
])("case 129: the pattern %s matches as it is written", (pattern, matching, others) => {
  const { heavyCommands } = save({ [pattern]: true });
  const scripts = [pattern, ...matching, ...others];
  expect(scripts.filter((script) => weigh(script, "/shop", heavyCommands).isPinned)).toEqual([pattern, ...matching]);
});

test.each([
  ["echo 'a", "quote"],
  ["^npm test$", "regular expression"],
  ["Bash(npm test:*)", "parentheses"],
  ["for a in b; do make; done", "inside the loop"],
  ["bash -c", "ends before the command"],
  ["CI=1", "begin with a program"],
  ["> out.log", "begin with a program"],
  ["--release", "begin with a program"],
  ["# make", "begin with a program"],
  [" ", "begin with a program"],
])("case 129: the pattern %j is refused, but a stored one opens and can be removed", (pattern, cause) => {
  expect(() => save({ [pattern]: true })).toThrow(cause);
  const { heavyCommands } = save({}, { [pattern]: true });
  expect(weigh("ls", "/", heavyCommands).weight).toBe("light");
  expect(save({ [pattern]: null }, heavyCommands).heavyCommands).toEqual({});
});
