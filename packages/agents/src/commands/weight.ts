import { basename, resolve } from "node:path";
import { type CommandKind, shellWord } from "@turngate/contracts";
import { labelOfProfile, profileOf } from "./profile.ts";
import { commandsIn } from "./script.ts";
import { signatureOf } from "./signature.ts";

/** The setting `heavyCommands`. */
type Patterns = Readonly<Record<string, boolean>>;

const startsWithAny = (patterns: string): RegExp =>
  new RegExp(`^(${patterns.trim().replace(/\s*[,\n]\s*/g, "|")})( |$)`);

const HEAVY = startsWithAny(`
  (npm|pnpm|yarn|bun|turbo|nx)( run)? (test|build|check|typecheck|type-check|lint|e2e)(:\\S+)?
  (npm|pnpm|yarn|bun) (install|i|ci|add|rebuild), yarn$
  tsc, vue-tsc, jest, vitest, mocha, webpack, (vite|next) build, playwright test, node --test, deno (test|check)
  (python[\\d.]* -m )?(pytest|unittest|mypy|tox|nox), pyright, pip3? install, (uv|poetry) (sync|install)
  cargo (build|test|check|clippy|install|bench|nextest), go (build|test|vet|install), golangci-lint
  g?make(?! (clean|help)), ninja, ctest, bazel (build|test), gradlew?, mvnw?, sbt, xcodebuild
  (dotnet|swift|zig) (build|test), mix (test|compile), rspec, phpunit, (bundle|composer) install
  (docker|podman)( compose)? build`);
const LIGHT = startsWithAny(`
  cd, pushd, popd, export, set, unset, source, \\., :, \\[, test, true, false, exit, echo, printf, pwd, which, sleep, env
  ls, cat, head, tail, tee, wc, grep, rg, find, fd, sed, awk, sort, uniq, cut, tr, diff, jq, stat, file, tree, date
  mkdir, touch, cp, mv, rm, ln, chmod, ps, kill, git, gh, curl, turngate`);
const USES_DAEMON = startsWithAny("docker, podman, gradlew?, mvnd, sbt, bazel, xcodebuild");
/** With one of these, a heavy program only prints something, or never ends. */
const NOT_A_JOB = /^--(version|help|watch(All)?)$/;

/** No regular expression, so that no pattern can make it slow. */
function fits(pattern: string, word: string | undefined): boolean {
  const [first = "", ...parts] = pattern.split("*");
  const last = parts.pop();
  if (word === undefined || last === undefined) return word === first;
  let from = first.length;
  for (const part of parts) {
    const at = word.indexOf(part, from);
    if (at === -1) return false;
    from = at + part.length;
  }
  return word.startsWith(first) && word.slice(from).endsWith(last);
}

/** The longest of the user's patterns that fits decides. */
function pinnedWeight(words: string[], patterns: Patterns): boolean | undefined {
  const forms = [words, words.with(0, basename(words[0] ?? "")), signatureOf(words).shown];
  const [own] = Object.keys(patterns)
    .filter((pattern) => forms.some((form) => pattern.split(/ +/).every((part, at) => fits(part, form[at]))))
    .sort((a, b) => b.length - a.length);
  return own === undefined ? undefined : patterns[own];
}

function isListedAsHeavy(words: string[]): boolean | undefined {
  const { shown } = signatureOf(words);
  if (LIGHT.test(shown.join(" ")) || words.some((word) => NOT_A_JOB.test(word))) return false;
  // `command -v tsc` only looks the program up.
  if (words[0] === "command" && /^-[vV]$/.test(words[1] ?? "")) return false;
  return HEAVY.test(shown.join(" ")) || undefined;
}

function weighCommands(commands: string[][], cwd: string, patterns: Patterns): CommandKind {
  const [first = [], target = "."] = [commands[0], commands[0]?.[1]];
  const folder = first[0] === "cd" && !/[$~`]/.test(target) ? resolve(cwd, target) : cwd;
  const pinned = commands.map((words) => pinnedWeight(words, patterns));
  const listed = commands.map((words, at) => pinned[at] ?? isListedAsHeavy(words));
  const notLight = commands.filter((_, at) => listed[at] !== false);
  const telling = notLight.length > 0 ? notLight : commands;
  const script = telling.map((words) => words.map(shellWord).join(" ")).join("; ");
  const profile = profileOf(telling.length === 1 ? (telling[0] as string[]) : ["sh", "-c", script], folder);
  return {
    profile,
    label: labelOfProfile(profile),
    weight: listed.includes(true) ? "heavy" : notLight.length > 0 ? "unknown" : "light",
    isPinned: pinned.includes(true) || (notLight.length === 0 && pinned.includes(false)),
    parts: notLight.length > 1 ? notLight.map((words) => profileOf(words, folder)) : undefined,
    usesDaemon: notLight.some((words) => USES_DAEMON.test(signatureOf(words).shown.join(" "))),
  };
}

/** What the shell text that an agent is about to run in `cwd` says of it. */
export function weigh(script: string, cwd: string, patterns: Patterns): CommandKind {
  try {
    return weighCommands(commandsIn(script), cwd, patterns);
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    // Text that nests too deeply to read is left to be measured.
    return { ...weighCommands([], cwd, patterns), weight: "unknown" };
  }
}
