import { existsSync } from "node:fs";
import { basename } from "node:path";
import { takesPrompt } from "../index.ts";
import { launchIn, programOf, type Starts, startsIn } from "./launchers.ts";

/** What tells one kind of command from another. */
export interface Signature {
  /** The program and its subcommand. */
  shown: string[];
  /** Words that might be a prompt or a secret, and so may only be hashed. */
  hidden?: string[];
  /** The files that interpreters are given. */
  scripts?: string[];
}

/** How many of a script's commands are read, and how many words of each. */
export const MAX_COMMANDS = 200;
export const MAX_WORDS = 100;

export const anyOf = (names: string): RegExp => new RegExp(`^(${names.trim().split(/\s+/).join("|")})$`);

const SHELLS = anyOf("sh bash dash zsh ksh fish");
const INTERPRETERS = anyOf("node(js)? tsx ts-node (python|pypy)[\\d.]* ruby perl php java");
const WITH_SUBCOMMANDS =
  anyOf(`npm pnpm yarn bun deno turbo nx vite vitest next playwright cargo go g?make just task ninja
  gradlew? mvnw? sbt bazel dotnet swift zig mix rake bundle composer uv poetry pip3? git docker podman`);
/** Subcommands whose next word says what is done. */
const GROUPS = anyOf("run run-script task compose");
const AGENT_SUBCOMMANDS = anyOf("exec run review serve mcp");
/** In a script, these prepare for the work or trim its output. */
export const INCIDENTAL =
  anyOf(`cd pushd popd export set unset source \\. echo printf true : exit mkdir tee head tail cat grep
  for done fi`);
const KEYWORDS = anyOf("if then elif else while until do ! \\{ \\}");

const WORD = /^[a-z][a-z\d]*([-:_.][a-z\d]+)*$/i;
const PLAIN_WORD = /^[a-z]{1,16}([-:_][a-z]{1,16}){0,3}$/;
const SCRIPT = /^[^-=\s][^=\s]*\.([cm]?[jt]sx?|py|rb|pl|php|jar|java|(ba|z)?sh)$/;
/** One that holds text of its own, unlike a plain variable. */
const EXPANSION = /`|\$\(|\$\{\w*[^\w}]/;
const SHELL_TOKENS =
  /#.*|\d*[<>]+&?\s*[^\s;&|()]*|&>+\s*\S+|[;&|()\n]|(?:'[^']*'|"(?:\\[^]|[^"\\])*"|\\[^]|[^\s;&|()<>'"\\])+/g;

const isWord = (text: string): boolean => text.length <= 40 && WORD.test(text);

function joined(first: Signature, second: Signature): Signature {
  return {
    shown: [...first.shown, ...second.shown],
    hidden: [...(first.hidden ?? []), ...(second.hidden ?? [])],
    scripts: [...(first.scripts ?? []), ...(second.scripts ?? [])],
  };
}

/** The signature of a script that has these commands. */
export const inSequence = ([first = { shown: ["a command"] }, ...rest]: Signature[]): Signature =>
  rest.reduce((all, next) => joined(all, joined({ shown: ["+"] }, next)), first);

/** Goes on from the first operand. What follows an unknown option may be its value, and so is not shown. */
function fromOperand(
  args: string[],
  read: (operands: string[]) => Signature,
  { places: [at], unknownAt }: Starts = startsIn(args, 0),
): Signature {
  if (unknownAt !== undefined) return { shown: [], hidden: args.slice(unknownAt).filter(isWord).slice(0, 3) };
  return at === undefined || at >= args.length ? { shown: [] } : read(args.slice(at));
}

function ofSubcommand(program: string, [word = "", ...rest]: string[]): Signature {
  if (SCRIPT.test(word)) return { shown: [basename(word)], scripts: [word] };
  if (!isWord(word)) return { shown: [] };
  if (!GROUPS.test(word)) return { shown: [word] };
  const target = fromOperand(rest, (operands) => ofSubcommand("", operands));
  // `npm run test` is `npm test`.
  return /^(npm|pnpm|yarn)$/.test(program) && target.shown[0] === "test" ? target : joined({ shown: [word] }, target);
}

function ofShellScript(shell: string, script: string): Signature {
  const whole = { shown: [shell, "-c"], hidden: [script] };
  // In a substitution or a here-document, text could be taken for a command.
  if (/\$\(|\$'|`|<</.test(script)) return whole;
  const commands: string[][] = [[]];
  for (const [token] of script.replaceAll("\\\n", "").matchAll(SHELL_TOKENS)) {
    const words = commands.at(-1) as string[];
    if (/^[;&|()\n]$/.test(token)) commands.push([]);
    else if (/^(#|\d*[<>]|&>)/.test(token)) continue;
    else if (words.length > 0 || !(KEYWORDS.test(token) || /^\w+=/.test(token))) words.push(token.replace(/['"]/g, ""));
  }
  const telling = commands.filter(([program]) => program !== undefined && !INCIDENTAL.test(program));
  if (telling.length === 0 || telling.some(([program = ""]) => !isWord(basename(program)))) return whole;
  return inSequence(telling.slice(0, MAX_COMMANDS).map((words) => signatureOf(words.slice(0, MAX_WORDS))));
}

function ofInterpreter(program: string, args: string[]): Signature {
  for (const [index, word] of args.entries()) {
    const [before = "", next = ""] = [args[index - 1], args[index + 1]];
    if (SHELLS.test(program)) {
      if (/^-[a-z]+$/.test(word) && word.includes("c")) return ofShellScript(program, next);
    } else if (word === "-m" && isWord(next)) return { shown: [program, word, next] };
    else if (/^(-[cep]|--eval|--print)$/.test(word)) return { shown: [program, word], hidden: [next] };
    else if (word === "--test") return { shown: [program, word] };
    if (word.startsWith("-") || /^(-r|--require|--import|--loader|-cp)$/.test(before)) continue;
    if (SCRIPT.test(word)) return { shown: [program, basename(word)], scripts: [word] };
    // With its program on standard input or behind an unknown option, this word is an argument like any other.
    if (!before.startsWith("-")) return { shown: [program], scripts: [word] };
  }
  return { shown: [program] };
}

/** Looks through launchers and shells for the program that does the work. Options and other arguments do not count. */
export function signatureOf(words: string[]): Signature {
  const [file = "", ...args] = words;
  // A whole command line in one word, an assignment or an expansion, where the program should stand.
  if ((/[\s=]/.test(file) || EXPANSION.test(basename(file))) && !existsSync(file))
    return { shown: ["a command"], hidden: [file] };
  const program = programOf(file);
  const own = { shown: [program] };
  const [first = ""] = args;
  const launch = launchIn(words);
  if (launch !== undefined && !launch.isNamed) {
    const launched = fromOperand(words, signatureOf, launch);
    return launched.shown.length > 0 ? launched : joined(own, launched);
  }
  if (SHELLS.test(program) || INTERPRETERS.test(program)) return ofInterpreter(program, args);
  if (WITH_SUBCOMMANDS.test(program))
    return joined(
      own,
      fromOperand(args, (operands) => ofSubcommand(program, operands)),
    );
  if (takesPrompt(program)) return AGENT_SUBCOMMANDS.test(first) ? { shown: [program, first] } : own;
  return PLAIN_WORD.test(first) ? { ...own, hidden: [first] } : own;
}
