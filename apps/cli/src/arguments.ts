import { parseArgs } from "node:util";
import { messageOf, TurngateError } from "@turngate/contracts";
import { print, say } from "./terminal/output.ts";

/** The caller's input is at fault. The message is one line that names the fix. */
export class UsageError extends Error {}

export function isBadInput(error: unknown): boolean {
  return error instanceof UsageError || (error instanceof TurngateError && error.code === "invalid_request");
}

/** An argument that is safe to show: a store's URL may hold a password. */
export const withoutStoreUrl = (argument: string): string => argument.replace(/(postgres(?:ql)?:\/\/).*/s, "$1…");

/** Takes the arguments after the command's name, and resolves to the exit code. */
export type Command = (args: string[]) => Promise<number>;

/** Says why a command failed, if it does. `failureCode` is for a command whose other codes belong to someone else. */
export async function exitCodeOf(run: () => Promise<number>, failureCode?: number): Promise<number> {
  try {
    return await run();
  } catch (error) {
    say(messageOf(error));
    return failureCode ?? (isBadInput(error) ? 2 : 1);
  }
}

interface Flag {
  /** What help calls the flag's value. A flag without one is a switch. */
  value?: string;
  short?: string;
  multiple?: true;
  help: string;
}

export type Flags = Record<string, Flag>;

export type FlagValues<F extends Flags> = {
  [Name in keyof F]?: F[Name] extends { multiple: true } ? string[] : F[Name] extends { value: string } ? string : true;
};

interface Syntax<F extends Flags> {
  name: string;
  /** Each form of the command, without its name. */
  usage: readonly string[];
  description: string;
  flags: F;
  /** `rest` is another program's command line: flags end where it begins, and it is passed on untouched. */
  operands: "none" | "any" | "rest" | "file, then rest";
}

function helpOf({ name, usage, description, flags }: Syntax<Flags>): string {
  const rows = Object.entries(flags).map(([flag, { short, value, help }]) => ({
    form: `${short ? `-${short}, ` : ""}--${flag} ${value ?? ""}`,
    help,
  }));
  rows.push({ form: "-h, --help ", help: "Show this help" });
  const width = Math.max(...rows.map(({ form }) => form.length));
  const forms = usage.map((form) => `turngate ${name} ${form}`).join("\n       ");
  const options = rows.map(({ form, help }) => `  ${form.padEnd(width)}  ${help}`).join("\n");
  return `Usage: ${forms}\n\n${description}\n\nOptions:\n${options}`;
}

/** The strict mode of `parseArgs` has errors of several lines, and cannot stop at an operand. */
function parse<F extends Flags>(
  syntax: Syntax<F>,
  args: string[],
): { flags: FlagValues<F>; operands: string[] } | "help" {
  const options = Object.fromEntries(
    Object.entries(syntax.flags).map(([name, { short, value }]) => [
      name,
      { type: value ? "string" : "boolean", ...(short && { short }) } as const,
    ]),
  );
  const seeHelp = `See "turngate ${syntax.name} --help".`;
  const flags: Record<string, string | string[] | true> = {};
  const operands: string[] = [];
  for (const token of parseArgs({ args, options, strict: false, tokens: true }).tokens) {
    if (token.kind === "option-terminator") continue;
    if (token.kind === "positional") {
      if (syntax.operands === "none")
        throw new UsageError(`Unexpected argument "${withoutStoreUrl(token.value)}". ${seeHelp}`);
      if (syntax.operands === "rest" || (syntax.operands === "file, then rest" && operands.length === 1)) {
        return { flags: flags as FlagValues<F>, operands: operands.concat(args.slice(token.index)) };
      }
      operands.push(token.value);
      continue;
    }
    const { name, rawName, value, inlineValue } = token;
    if (rawName === "--help" || rawName === "-h") return "help";
    const flag = Object.hasOwn(syntax.flags, name) ? syntax.flags[name] : undefined;
    if (flag === undefined) throw new UsageError(`Unknown option ${rawName}. ${seeHelp}`);
    if (flag.value === undefined) {
      if (value !== undefined) throw new UsageError(`${rawName} takes no value. ${seeHelp}`);
      flags[name] = true;
    } else if (!value || (!inlineValue && value.startsWith("--"))) {
      throw new UsageError(`${rawName} needs a value, as in ${rawName} ${flag.value}.`);
    } else {
      flags[name] = flag.multiple ? [...((flags[name] as string[] | undefined) ?? []), value] : value;
    }
  }
  return { flags: flags as FlagValues<F>, operands };
}

/** One declaration gives a command both its parser and its help. */
export function defineCommand<const F extends Flags>(
  syntax: Syntax<F>,
  action: (flags: FlagValues<F>, operands: string[]) => Promise<number>,
): Command {
  return async (args) => {
    const parsed = parse(syntax, args);
    if (parsed !== "help") return action(parsed.flags, parsed.operands);
    print(helpOf(syntax));
    return 0;
  };
}
