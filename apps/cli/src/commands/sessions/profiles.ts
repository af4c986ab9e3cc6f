import { labelOfProfile } from "@turngate/agents/profile";
import { formatBytes, formatCores, formatDuration, type Profile, TurngateError } from "@turngate/contracts";
import { defineCommand, UsageError } from "../../arguments.ts";
import { CONNECTION_FLAGS, withGate } from "../../connection.ts";
import { NONE } from "../../status/cells.ts";
import { print } from "../../terminal/output.ts";
import { table } from "../../terminal/table.ts";
import { plain, shellWord, toJson } from "../../terminal/text.ts";

const CANDIDATES_SHOWN = 5;

function render(profiles: readonly Profile[], nowMs: number): string {
  if (profiles.length === 0) return "Nothing has been learned yet.";
  const rows = profiles.map(({ name, runs, usualBytes, largestBytes, cores, weight, lastRunAt }) => [
    name,
    String(runs),
    ...[usualBytes, largestBytes].map((bytes) => (bytes === null ? NONE : formatBytes(bytes))),
    cores === null ? NONE : formatCores(cores),
    weight ?? NONE,
    `${formatDuration(nowMs - Date.parse(lastRunAt))} ago`,
  ]);
  return table([["PROFILE", "RUNS", "USUAL", "LARGEST", "CPU", "WEIGHT", "LAST RUN"], ...rows]).join("\n");
}

/** The whole name goes before the name without its hash, and that before a prefix. */
function nameMeant(given: string, names: readonly string[]): string {
  const [name, ...others] =
    [
      names.filter((each) => each === given),
      names.filter((each) => labelOfProfile(each) === given),
      names.filter((each) => each.startsWith(given)),
    ].find((matches) => matches.length > 0) ?? [];
  if (name === undefined)
    throw new TurngateError("not_found", `No profile is named "${given}". "turngate profiles" lists them.`);
  if (others.length === 0) return name;
  const candidates = [name, ...others].slice(0, CANDIDATES_SHOWN).map(shellWord).join(", ");
  const more = others.length >= CANDIDATES_SHOWN ? " and more" : "";
  throw new TurngateError("not_found", `"${given}" could be ${candidates}${more}. Give more of the name.`);
}

export const command = defineCommand(
  {
    name: "profiles",
    usage: ["[list] [--json]", "forget NAME"],
    description: `Lists what has been learned of each kind of turn and command, the largest first, or forgets one.
NAME may leave out the hash, or be any prefix that only one profile has.

  turngate profiles forget npm test in shop`,
    flags: { json: { help: "Print the profiles as JSON" }, ...CONNECTION_FLAGS },
    operands: "any",
  },
  (flags, [action = "list", ...words]) => {
    const given = words.join(" ");
    if (action !== (given === "" ? "list" : "forget"))
      throw new UsageError('Use "turngate profiles" or "turngate profiles forget NAME".');
    return withGate(flags, async (gate) => {
      const profiles = await gate.profiles();
      if (action === "list") {
        print(flags.json ? toJson({ profiles }, 2) : render(profiles, Date.now()));
        return 0;
      }
      const names = profiles.map(({ name }) => name);
      const name = nameMeant(given, names);
      await gate.forgetProfile(name);
      print(flags.json ? toJson({ forgotten: name }) : plain(`Forgot ${name}.`));
      return 0;
    });
  },
);
