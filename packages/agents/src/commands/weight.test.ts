import { readFileSync } from "node:fs";
import { BOUNDS } from "@turngate/contracts";
import { expect, test } from "vitest";
import { profileOf } from "./profile.ts";
import { weigh } from "./weight.ts";

const of = (script) => weigh(script, "/", {});

test.each([
  ["heavy", "npm test"],
  ["heavy", "cd web && CI=1 timeout 60 pnpm run build:prod 2>&1 | tail -5"],
  ["heavy", "ls\nuv run python -m pytest -x"],
  ["heavy", 'echo "$(npx tsc --noEmit)"'],
  ["heavy", "bash -lc 'for p in a b; do (cd $p; cargo test); done'"],
  ["light", "git status; ls -la | head"],
  ["light", "git commit -m \"$(cat <<'EOF'\nnpm test\nEOF\n)\""],
  ["light", "echo 'make && npm test' # tsc"],
  ["light", "tsc --version; command -v pytest"],
  ["light", "turngate run --tool -- npm test"],
  ["light", "test -f a && grep test b"],
  ["light", ""],
  ["unknown", "./scripts/all.sh"],
  ["unknown", "git diff | claude -p review"],
  ["unknown", "claude build"],
])("%s: %s", (weight, script) => expect(of(script).weight).toBe(weight));

test.each(["codex --version", "claude -p review", "turngate run -- ./job", "make --help"])(
  "case 124: a script stays heavy beside %s",
  (other) => expect(of(`npm install && npm test && ${other}`).weight).toBe("heavy"),
);

const WRAPPERS = `ionice -c 3, timeout -s KILL 600, timeout -k 5 $LIMIT, direnv exec ., uv run --no-sync, uv --quiet run --extra dev,
  sudo -E -u ci, taskset -c 0-3, flock /tmp/lock, nice -n 5 env A=1, xvfb-run -a -s '-screen 0', conda run -n ml,
  nix develop .#ci -c, mise exec node@22 --, pnpm --filter web exec, npx --no-install, xargs -n 1, /usr/bin/time -v`;

test.each(WRAPPERS.split(/,\s+/))("case 125: %s changes neither a command's weight nor its profile", (wrapper) => {
  for (const script of ["go test ./...", "tsc -w", "./job", "sh -c 'cd web; make'"])
    expect(of(`${wrapper} ${script}`), script).toEqual(of(script));
});

test.each([
  "pnpm -r build",
  "yarn vitest",
  "yarn workspace web build",
  "pnpm --reporter silent build",
  "npm -w web test",
  "npm run build:dev",
  "uv run --unheard-of value pytest",
  "nx run-many -t test",
  "node node_modules/.bin/jest",
  "node --import tsx --test",
  "make -C dev -j 8",
  "make clean all",
  "./gradlew :app:assembleDebug",
  "jest --watchAll=false",
  "cargo install ripgrep --version 14",
  "nix-shell --run 'make check'",
  "eval 'cargo check'",
])("case 125: %s is heavy", (script) => expect(of(script).weight).toBe("heavy"));

test.each([
  "make dev",
  "make -n",
  "make -C web -n test",
  "npm run test:watch",
  "npm test -- --watch",
  "tsc -w",
  "npx tsc --init",
  "vitest list",
  "yarn vitest watch",
  "cargo watch -x test",
  "pytest --collect-only",
  "ctest -N",
  "./gradlew --stop",
  "./gradlew tasks",
  "mvn dependency:tree",
  "bazel query //...",
  "xcodebuild -list",
  "webpack serve",
])("case 126: %s is light", (script) => expect(of(script).weight).toBe("light"));

test.each([
  ["tsc", "tsc -w"],
  ["make", "make -n"],
  ["npm test", "npm test -- --watch"],
  ["make clean all", "make clean"],
  ["./gradlew clean build", "./gradlew clean"],
  ["cmake --build out", "cmake -B out"],
  ["python manage.py test", "python manage.py runserver"],
  ["docker compose up --build", "docker compose up"],
])("case 126: what is measured of %s does not judge %s", (heavy, light) =>
  expect(of(heavy).profile).not.toBe(of(light).profile),
);

test.each(["written-with", "held-out", "later-1", "later-2"])(
  "case 125: at least 95% of the command lines in %s are judged rightly",
  (name) => {
    const lines = readFileSync(new URL(`corpus/${name}.txt`, import.meta.url), "utf8").match(/^(heavy|light) .*/gm);
    const misses = lines.filter((line) => (of(line.slice(6)).weight === "heavy") !== line.startsWith("heavy"));
    expect(lines.length).toBeGreaterThan(50);
    expect(misses.length / lines.length, misses.join("\n")).toBeLessThanOrEqual(0.05);
  },
);

test.each(["npm test", "pnpm -r build", "mvn -B verify", "make -j8 check", "python -m pytest -x", "./job a"])(
  "%s has the profile that turngate run gives it",
  (line) => expect(of(`cd . && ${line} 2>&1 | tail`).profile).toBe(profileOf(line.split(" "), "/")),
);

test.each([
  ["cd web && git status | head -3", "git status"],
  ["export A=1; grep -r a . | sort", "grep + sort"],
  ["pnpm -r build", "pnpm build"],
  ['npm install && pytest "$(ls)" && git status', "npm install + pytest"],
])("the label of %s is %s", (script, label) => expect(of(script).label).toBe(`${label} in /`));

test.each([
  "KEY=hunter npm test -- hunter",
  "uv run --token hunter pytest",
  "sudo -p hunter make",
  "docker exec -e KEY=hunter hunter pytest hunter",
  "make -k test-hunter",
  "${KEY:-hunter} a",
  "echo hunter | grep hunter",
  "npm --token hunter install",
])("no argument of %s is shown", (script) => expect(JSON.stringify(of(script))).not.toContain("hunter"));

test("only a daemon's clients use one", () => {
  const clients = ["sudo docker build .", "./gradlew tasks", "docker compose exec app pytest", "nix build"];
  const others = ["make", "nix develop -c cargo test", "docker ps; npm test"];
  expect([...clients, ...others].filter((script) => of(script).usesDaemon)).toEqual(clients);
});

test.each([
  "echo 'open",
  "if then ((",
  "$(".repeat(8000),
  "(".repeat(16_000),
  "npx -a ".repeat(2000),
  `${"eval ".repeat(3000)}a`,
  "a;".repeat(100_000),
  "constructor; __proto__ a; '' b; cd '\0'; nix develop -c",
  "é".repeat(500),
])("odd text %# is not heavy, and has a valid profile", (script) => {
  const { weight, profile } = weigh(script, "/", { "a b": true });
  expect(weight).not.toBe("heavy");
  expect(profile.length).toBeLessThanOrEqual(BOUNDS.nameLength);
});
