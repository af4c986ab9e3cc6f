import { readFileSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { BOUNDS, type LogEntry, type Settings, type SettingsPatch, TurngateError } from "@turngate/contracts";
import { defaultDataDir } from "@turngate/gate";
import type { RunningServer } from "@turngate/server";
import { defineCommand, type FlagValues, UsageError } from "../arguments.ts";
import { type ConfigFile, readConfigFile } from "../config/config-file.ts";
import { withGate } from "../connection.ts";
import { hostControls, quotaControls } from "../controls.ts";
import { logLine } from "../log-line.ts";
import { writeAside } from "../output.ts";
import { parseInteger } from "../quantities.ts";
import { withSmallHeap } from "../small-heap.ts";
import { plain } from "../text.ts";

const FLAGS = {
  "data-dir": { value: "DIR", help: "Where the queue is kept (default: TURNGATE_DATA_DIR, or your state directory)" },
  port: { value: "PORT", help: "Default: 7717. 0 takes a free port" },
  listen: { value: "ADDRESS", help: "The address to listen on (default: loopback)" },
  "allow-host": { value: "NAME", multiple: true, help: "Also answer to this host name; may be repeated" },
  "max-running": { value: "N", help: `Run at most N turns at once (1 to ${BOUNDS.maxRunningTurns}, or "none")` },
  pace: { help: "Slow or hold starts while the host is under pressure" },
  "no-pace": { help: "Turn pacing off" },
  config: { value: "FILE", help: "Settings in JSON or YAML" },
  durability: { value: "full|process", help: "Survive a power cut (full, the default), or only a crash" },
  procfs: { value: "DIR", help: "Where the host's /proc is mounted" },
  cgroup: { value: "DIR", help: "The cgroup to watch (default: the server's own)" },
} as const;

function patchOfFlags(flags: FlagValues<typeof FLAGS>): SettingsPatch {
  if (flags.pace && flags["no-pace"]) throw new UsageError("Give --pace or --no-pace, not both.");
  const patch: SettingsPatch = {};
  const cap = flags["max-running"];
  if (cap === "none" || cap === "null") patch.maxRunningTurns = null;
  else if (cap !== undefined) patch.maxRunningTurns = parseInteger(cap, "--max-running", 1, BOUNDS.maxRunningTurns);
  if (flags.pace || flags["no-pace"]) patch.paceByHostLoad = flags.pace === true;
  return patch;
}

function durabilityOf(text: string | undefined): "full" | "process" | undefined {
  if (text === undefined || text === "full" || text === "process") return text;
  throw new UsageError(`--durability must be "full" or "process", not "${text}".`);
}

/** A mistyped sensor directory would otherwise leave pacing blind. */
function directoryOf(path: string | undefined, flag: string): string | undefined {
  if (path === undefined) return undefined;
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) return resolve(path);
  throw new UsageError(`${flag} must name a directory, and ${path} is not one.`);
}

function withPlace(error: unknown, config: ConfigFile | undefined): unknown {
  if (!(error instanceof TurngateError) || error.field === undefined) return error;
  const place = config?.placeOf(error.field.replace(/^settings\./, ""));
  return place === undefined ? error : new UsageError(`${place}: ${error.message}`);
}

function announce(server: RunningServer, dataDir: string, settings: Settings): void {
  const controls = [...hostControls(settings), ...quotaControls(settings)].join(", ");
  const lines = [
    `turngate is listening on ${server.url}`,
    `Data directory: ${dataDir}`,
    `Controls: ${controls || "none, so every turn starts at once. Add --max-running N or --pace."}`,
    `Dashboard: ${server.signInLink()} (signs you in once; "turngate open" makes another link)`,
  ];
  writeAside(`${lines.map(plain).join("\n")}\n`, 1);
}

/** Resolves on the first signal. A second one finds no listener, and ends the process at once. */
function stopRequest(): Promise<void> {
  return new Promise((requested) => {
    const stop = (): void => {
      process.off("SIGINT", stop).off("SIGTERM", stop);
      requested();
    };
    process.on("SIGINT", stop).on("SIGTERM", stop);
  });
}

export const command = defineCommand(
  {
    name: "serve",
    usage: ["[OPTIONS]"],
    description: `Starts the server, and runs until SIGINT or SIGTERM.
Settings are stored. --config is applied over the stored ones, and the other flags over that.`,
    flags: FLAGS,
    operands: "none",
  },
  async (flags) => {
    const fromFlags = patchOfFlags(flags);
    const dataDir = resolve(flags["data-dir"] ?? defaultDataDir());
    const options = {
      log: (entry: LogEntry): void => writeAside(logLine(entry), 2),
      dataDir,
      port: flags.port === undefined ? undefined : parseInteger(flags.port, "--port", 0, 65_535),
      listen: flags.listen,
      allowedHosts: flags["allow-host"],
      durability: durabilityOf(flags.durability),
      procfs: directoryOf(flags.procfs, "--procfs"),
      cgroup: directoryOf(flags.cgroup, "--cgroup"),
    };
    const config = flags.config === undefined ? undefined : await readConfigFile(flags.config);
    const { startServer } = await withSmallHeap(() => import("@turngate/server"));
    const stopped = stopRequest();
    const server = await startServer({ ...options, settings: { ...config?.patch, ...fromFlags } }).catch((error) => {
      throw withPlace(error, config);
    });
    try {
      // A TURNGATE_TOKEN in the environment may be for some other server.
      const token = readFileSync(resolve(dataDir, "operator.token"), "utf8");
      announce(server, dataDir, await withGate({ "data-dir": dataDir, token }, (gate) => gate.settings()));
      await stopped;
    } finally {
      await server.close();
    }
    return 0;
  },
);
