import { formatBytes, formatDuration, isJsonObject, named, type Settings, TurngateError } from "@turngate/contracts";
import { defineCommand, UsageError } from "../arguments.ts";
import { formatKey, leavesOf, patchOfArguments } from "../config/assignments.ts";
import { CONNECTION_FLAGS, withGate, withTransport } from "../connection.ts";
import { print } from "../terminal/output.ts";
import { table } from "../terminal/table.ts";
import { toJson } from "../terminal/text.ts";
import { approveLoss, YES_FLAG } from "./history/approve-loss.ts";

function show(key: string, value: unknown): string {
  if (typeof value !== "number") return typeof value === "string" ? value : toJson(value);
  if (key.endsWith("Bytes") && value >= 1024) return `${value} (${formatBytes(value)})`;
  return key.endsWith("Ms") && value >= 1000 ? `${value} (${formatDuration(value)})` : String(value);
}

function valueAt(settings: Settings, path: readonly string[]): unknown {
  return (
    path.reduce<unknown>((group, name) => (isJsonObject(group) ? named(group, name) : undefined), settings) ?? null
  );
}

/** A dot in a user's name splits the key, and the server then refuses the second half as an unknown field. */
function withDotHint(error: unknown, patch: unknown): unknown {
  if (!(error instanceof TurngateError) || !/^(providers|pools|tenants|hosts)\./.test(error.field ?? "")) return error;
  if (!error.message.includes("is not a known field")) return error;
  if (!leavesOf(patch).some(([path]) => path.join(".").startsWith(`${error.field}.`))) return error;
  return new UsageError(`${error.message}. Put a name that has dots in brackets, as in models[gpt-4.1].`);
}

export const command = defineCommand(
  {
    name: "settings",
    usage: ["[show] [--json]", "set KEY=VALUE...", "set KEY VALUE", "set JSON"],
    description: `Shows the settings, or changes them at once. A change applies whole or not at all.
One that deletes history says how much, and asks first.

  turngate settings set maxRunningTurns=4 paceByHostLoad=true
  turngate settings set pacing.intervalMs=10s memory.floorBytes=2GiB
  turngate settings set 'providers.openai.models[gpt-4.1].maxConcurrent=2'   (a name with dots)
  turngate settings set pools.gpu.maxConcurrent.min=1 pools.gpu.maxConcurrent.max=8
  turngate settings set tenants.acme.weight=2 'tenants.*.maxConcurrent=4'
  turngate settings set maxRunningTurns=null                                 (the default again)
  turngate settings set hosts.big.maxRunningTurns=none                       (no cap on this host)
  turngate settings set '{"pools": {"browser": {"maxConcurrent": 4}}}'`,
    flags: { json: { help: "Print all the settings as JSON" }, ...YES_FLAG, ...CONNECTION_FLAGS },
    operands: "any",
  },
  async (flags, [action = "show", ...rest]) => {
    if (action === "set" ? rest.length === 0 : action !== "show" || rest.length > 0) {
      throw new UsageError('Use "turngate settings show", or "turngate settings set KEY=VALUE".');
    }
    const patch = action === "set" ? patchOfArguments(rest) : undefined;
    const settings = await withGate(flags, async (gate) => {
      if (patch === undefined) return gate.settings();
      if (!flags.yes)
        await approveLoss(await withTransport(flags, (transport) => transport.call("previewSettings", patch)));
      return gate.updateSettings(patch);
    }).catch((error) => {
      throw withDotHint(error, patch);
    });
    const rows = leavesOf(patch ?? settings).map(([path]) => [
      formatKey(path),
      show(path.at(-1) ?? "", valueAt(settings, path)),
    ]);
    print(flags.json ? toJson(settings, 2) : table(rows).join("\n"));
    return 0;
  },
);
