import { readFileSync } from "node:fs";
import { exitCodeOf } from "./arguments.ts";
import { COMMANDS, overview } from "./registry.ts";
import { print, say } from "./terminal/output.ts";

function version(): string {
  // This file is shipped in dist/, one level below the package's manifest.
  return JSON.parse(readFileSync(new URL("../package.json", import.meta.url), "utf8")).version;
}

/** Runs the command that the arguments name, and resolves to the exit code. */
export async function dispatch([name, ...args]: string[]): Promise<number> {
  if (name === "help" && args[0] !== undefined) return dispatch([args[0], "--help"]);
  if (name === undefined || name === "help" || name === "--help" || name === "-h") {
    print(overview());
    return 0;
  }
  if (name === "--version" || name === "-V" || name === "-v") {
    print(version());
    return 0;
  }
  const entry = COMMANDS.find((candidate) => candidate.name === name);
  if (entry === undefined) {
    const names = COMMANDS.map((known) => known.name).join(", ");
    say(
      name.startsWith("-")
        ? `Put the command before ${name}: one of ${names}.`
        : `Unknown command "${name}". Use one of ${names}.`,
    );
    return 2;
  }
  return exitCodeOf(async () => (await entry.load()).command(args), entry.failureCode);
}
