import type { SettingsPatch } from "../settings.ts";
import { invalid } from "./decoding/refusals.ts";

const QUOTED = /\\.|'[^']*'|"(?:\\.|[^"\\])*"/g;
const REDIRECTION = /(\d*|&)[<>]+&? *[^\s;&|]*/g;

/** Each is tested on a pattern whose quoted parts have been replaced by a letter. */
const FAULTS: [RegExp, string][] = [
  [/['"]/, "has a quote that is not closed"],
  [/^\s*\^|\$\s*$/, "is read as a command's first words, not as a regular expression; * stands for any part of a word"],
  [/[()`]|<</, "must be plain commands, without parentheses, substitutions or here-documents"],
  [
    /(^|[;&|])\s*(if|then|else|elif|fi|for|while|until|do|done|case|esac|function|\{|\}|\[\[)(\s|;|$)/,
    "must be plain commands; write the command that stands inside the loop, condition or group",
  ],
  [/(^|[\s/])(ba|da|z)?sh -[a-z]*c\s*$/, "ends before the command; write the command that the shell is given"],
];

function faultOf(pattern: string): string | undefined {
  const bare = pattern.replace(QUOTED, "q");
  const fault = FAULTS.find(([shape]) => shape.test(bare))?.[1];
  if (fault !== undefined) return fault;
  const [first = ""] = bare.replace(REDIRECTION, " ").split(/[;&|]/);
  const commands = [first, ...(/^\s*\w+=/.test(first) ? bare.split(/;|&&/).slice(1) : [])];
  const hasProgram = commands.some((command) =>
    /^[^-#]/.test(command.split(/\s+/).find((word) => !/^(\w+=.*|time|!|)$/.test(word)) ?? ""),
  );
  return hasProgram ? undefined : "must begin with a program, as in make test";
}

/** Refuses a pattern that no command could match. Only a patch is checked, so a stored one still opens and can be removed. */
export function checkNewPatterns({ heavyCommands }: SettingsPatch): void {
  for (const [pattern, isHeavy] of Object.entries(heavyCommands ?? {})) {
    const fault = isHeavy === null ? undefined : faultOf(pattern);
    if (fault !== undefined) throw invalid(["heavyCommands", pattern], fault);
  }
}
