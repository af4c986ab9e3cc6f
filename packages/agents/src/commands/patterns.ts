import { basename, normalize, relative, resolve } from "node:path";
import { type Step, stepsIn } from "./script.ts";
import { INCIDENTAL, signatureOf } from "./signature.ts";

/** The setting `heavyCommands`. */
export type Patterns = Readonly<Record<string, boolean>>;

/** One way to write a command, with every name that its program goes by. */
interface Form {
  names: string[];
  args: string[];
}

type Matcher = (step: Step, forms: Form[]) => boolean;

interface Pattern {
  matchers: Matcher[];
  isHeavy: boolean;
}

/** No regular expression, so that no pattern can make it slow. */
function glob(pattern: string): (word: string | undefined) => boolean {
  const [first = "", ...parts] = pattern.split("*");
  const last = parts.pop();
  return (word) => {
    if (word === undefined || last === undefined) return word === first;
    if (!word.startsWith(first)) return false;
    let from = first.length;
    for (const part of parts) {
      const at = word.indexOf(part, from);
      if (at === -1) return false;
      from = at + part.length;
    }
    return word.slice(from).endsWith(last);
  };
}

/** `pnpm run lint` and `pnpm lint` are one command. */
const withoutRun = (words: string[]): string[] =>
  /^(npm|pnpm|yarn)$/.test(words[0] ?? "") && words[1] === "run" ? words.toSpliced(1, 1) : words;

function matcherOf({ words, layers, folder, assignments }: Step): Matcher {
  const own = words[0] === "env" ? (layers[1] ?? words) : words;
  // `npm run` and `npm run *` stand for every script, not for all of npm.
  const [program = "", ...args] = own.length > 2 && own[2] !== "*" ? withoutRun(own) : own;
  const isRelative = /^[^*/].*\//.test(program);
  const isProgram = glob(
    program.startsWith("~/") ? `*${program.slice(1)}` : isRelative ? `./${normalize(program)}` : program,
  );
  const isFolder = glob(folder === "/" ? "*" : `*${folder}`);
  const [wantedArgs, wantedAssignments] = [args.map(glob), assignments.map(glob)];
  return (step, forms) =>
    forms.some((form) => form.names.some(isProgram) && wantedArgs.every((fits, at) => fits(form.args[at]))) &&
    isFolder(step.folder) &&
    wantedAssignments.every((fits) => step.assignments.some(fits));
}

const parsed = new WeakMap<Patterns, Pattern[]>();

/** A pattern is read as the shell text that it is. The longest comes first. */
function parse(patterns: Patterns): Pattern[] {
  const all =
    parsed.get(patterns) ??
    Object.entries(patterns)
      .sort(([a], [b]) => b.length - a.length)
      .map(([text, isHeavy]) => {
        const steps = stepsIn(text, "/");
        const telling = steps.filter(({ layers }) => !INCIDENTAL.test(layers.at(-1)?.[0] ?? ""));
        return { matchers: (telling.length > 0 ? telling : steps).map(matcherOf), isHeavy };
      });
  parsed.set(patterns, all);
  return all;
}

/** A path in a pattern may start from the command's own folder, or from any of `bases`. */
function formsOf({ words, layers, folder }: Step, bases: string[]): Form[] {
  const spellings = new Set([...layers, signatureOf(words).shown].flatMap((form) => [form, withoutRun(form)]));
  return [...spellings].map(([file = "", ...args]) => {
    const path = resolve(folder, file);
    const paths = /[/.]/.test(file) ? [path, ...[folder, ...bases].map((base) => `./${relative(base, path)}`)] : [];
    return { names: [...new Set([file, basename(file), ...paths])], args };
  });
}

/** For each step, whether the longest pattern that fits it says heavy. A pattern of several commands needs them all, in order. */
export function pinnedWeights(steps: Step[], bases: string[], patterns: Patterns): (boolean | undefined)[] {
  const pinned: (boolean | undefined)[] = steps.map(() => undefined);
  const all = parse(patterns);
  const forms = steps.map((step) => (all.length > 0 ? formsOf(step, bases) : []));
  for (const { matchers, isHeavy } of all) {
    let found: number[] = [];
    for (const [at, step] of steps.entries()) {
      if (!matchers[found.length]?.(step, forms[at] as Form[])) continue;
      found.push(at);
      if (found.length < matchers.length) continue;
      for (const index of found) pinned[index] ??= isHeavy;
      found = [];
    }
  }
  return pinned;
}
