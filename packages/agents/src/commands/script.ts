import { resolve } from "node:path";
import { type Assignment, forEachChild, parse, type SyntaxNode } from "unbash";
import { isShell } from "../processes.ts";
import { layersOf } from "./launchers.ts";
import { MAX_COMMANDS, MAX_WORDS } from "./signature.ts";

/** Each level of substitution or `sh -c` is parsed anew, so only this many characters of them are looked into. */
const MAX_NESTED_LENGTH = 32_768;
/** The parser's work grows with the square of their depth, which is not known until it has run. */
const MAX_SUBSTITUTIONS = 128;
const SUBSTITUTION = /[$<>](\\\n)*\(|\$(\\\n)*\{[\s|]/g;

const assignmentOf = ({ name, value }: Assignment): string => `${name}=${value?.type === "Word" ? value.value : ""}`;

/** The script that a command hands to a shell, and the launchers that stand before that shell. */
function innerScript(words: string[]): { text: string; launchers: string[] } | undefined {
  for (const layer of layersOf(words)) {
    const option = isShell(layer[0]) ? /^-[a-z]*c$/ : layer[0] === "nix-shell" ? /^--(run|command)$/ : undefined;
    const text =
      layer[0] === "eval" ? layer.slice(1).join(" ") : layer.find((_, at) => option?.test(layer[at - 1] ?? ""));
    if (text !== undefined) return { text, launchers: words.slice(0, -layer.length) };
  }
  return undefined;
}

/**
 * The words of each simple command in a script, also within substitutions and `sh -c`. All levels share the bounds.
 * `A=1 make` is given as `env A=1 make`, and `nice sh -c 'a; b'` as `nice a` and `nice b`.
 */
export function commandsIn(script: string): string[][] {
  const found: string[][] = [];
  let lengthLeft = MAX_NESTED_LENGTH;
  let substitutionsLeft = MAX_SUBSTITUTIONS;

  function read(text: string, outer: string[]): void {
    const starts = [...text.matchAll(SUBSTITUTION)];
    const end = starts[substitutionsLeft]?.index;
    substitutionsLeft = Math.max(0, substitutionsLeft - starts.length);
    visit(parse(text.slice(0, end)), outer);
  }

  function mayEnter(text: string): boolean {
    lengthLeft -= text.length;
    return lengthLeft >= 0;
  }

  function visit(node: SyntaxNode, outer: string[]): void {
    if (found.length >= MAX_COMMANDS) return;
    if ((node.type === "CommandExpansion" || node.type === "ProcessSubstitution") && !mayEnter(node.text)) return;
    if (node.type === "Command" && node.name !== undefined) {
      const assignments = node.prefix
        .slice(0, MAX_WORDS / 2)
        .flatMap((part) => (part.type === "Assignment" ? assignmentOf(part) : []));
      const own = [node.name, ...node.suffix.slice(0, MAX_WORDS)].flatMap((word) =>
        word.type === "Word" ? word.value : word.type === "Assignment" ? assignmentOf(word) : [],
      );
      const words = [...outer, ...(assignments.length > 0 ? ["env"] : []), ...assignments, ...own].slice(0, MAX_WORDS);
      const inner = innerScript(words);
      if (inner !== undefined && mayEnter(inner.text)) read(inner.text, inner.launchers);
      else found.push(words);
    }
    forEachChild(node, (child) => visit(child, outer));
  }

  read(script, []);
  return found;
}

/** A simple command, and what the commands before it have set up. */
export interface Step {
  words: string[];
  layers: string[][];
  folder: string;
  /** As `NAME=value`, from its own line and from earlier exports. */
  assignments: string[];
}

/** The commands of a script that starts in `cwd`. A `cd` is followed unless only the shell can tell where it leads. */
export function stepsIn(script: string, cwd: string): Step[] {
  let folder = cwd;
  let exported: string[] = [];
  return commandsIn(script).map((words) => {
    const layers = layersOf(words);
    const [program, target = "."] = layers.at(-1) as string[];
    const launchers = words.slice(0, program === "export" ? undefined : -(layers.at(-1) as string[]).length);
    const step = {
      words,
      layers,
      folder,
      assignments: [...exported, ...launchers.filter((word) => /^\w+=/.test(word))],
    };
    if (program === "export") exported = step.assignments.slice(-MAX_WORDS);
    if ((program === "cd" || program === "pushd") && !/^[-~]|[$`]/.test(target)) folder = resolve(folder, target);
    return step;
  });
}
