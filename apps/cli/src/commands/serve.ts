import { statSync } from "node:fs";
import { hostname } from "node:os";
import { resolve } from "node:path";
import { isatty } from "node:tty";
import {
  BOUNDS,
  DEFAULT_SETTINGS,
  isJsonObject,
  type LogEntry,
  messageOf,
  type Settings,
  type SettingsPatch,
  settingsOfHost,
  TurngateError,
} from "@turngate/contracts";
import { dataDirToOwn } from "@turngate/gate";
import type { RunningServer, ServerOptions } from "@turngate/server";
import { defineCommand, type FlagValues, isBadInput, UsageError, withoutStoreUrl } from "../arguments.ts";
import { type Banner, DETACHED, ensureServer, type StartReport } from "../background/detach.ts";
import { envAsAsked } from "../background/environment.ts";
import { logPathOf, trimLog } from "../background/log-file.ts";
import { whenRemoved } from "../background/removal.ts";
import { isWanted, REVIVALS, setWanted } from "../background/revival.ts";
import { startSupervisor } from "../background/supervised.ts";
import type { ConfigFile } from "../config/config-file.ts";
import { asOperatorOf, withGate } from "../connection.ts";
import { hostControls, quotaControls, tenantControls } from "../controls.ts";
import { markMovedToFleet, refuseStaleQueue } from "../fleet-mark.ts";
import { parseChoice, parseInteger } from "../quantities.ts";
import { guardSwitch, markGuardChosen, WHAT_THE_GUARD_DOES } from "../setup/guard.ts";
import { addressesIn, readUndos } from "../setup/undo.ts";
import { withSmallHeap } from "../small-heap.ts";
import { logLine } from "../terminal/log-line.ts";
import { say, writeAside } from "../terminal/output.ts";
import { plain } from "../terminal/text.ts";
import { approveLoss, YES_FLAG } from "./history/approve-loss.ts";

const FLAGS = {
  detach: { help: "Serve in the background, and return once the server answers" },
  "data-dir": { value: "DIR", help: "Where the queue is kept (default: TURNGATE_DATA_DIR, or your state directory)" },
  ...YES_FLAG,
  port: { value: "PORT", help: "Default: 7717. 0 takes a free port" },
  listen: { value: "ADDRESS", help: "The address to listen on (default: loopback)" },
  "tls-cert": { value: "FILE", help: "Serve HTTPS on the --listen address with this certificate, in PEM form" },
  "tls-key": { value: "FILE", help: "The certificate's key" },
  "tls-port": { value: "PORT", help: "The port for HTTPS (default: 7718). --port stays plain, on loopback" },
  "plain-http": { help: "Let tokens travel in clear beyond loopback, on a network that you trust" },
  "allow-host": { value: "NAME", multiple: true, help: "Also answer to this host name; may be repeated" },
  "max-running": { value: "N", help: `Run at most N turns at once (1 to ${BOUNDS.maxRunningTurns}, or "none")` },
  "max-tools": { value: "N", help: `Run at most N tools at once (1 to ${BOUNDS.maxRunningTurns}, or "none")` },
  "interactive-slots": { value: "N", help: "Keep N of the slots under --max-running for interactive turns" },
  pace: { help: "Slow or hold starts while the host is under pressure" },
  "no-pace": { help: "Turn pacing off" },
  guard: { help: "When memory is about to run out, pause commands that grow, and end one if waiting cannot help" },
  "no-guard": { help: "Turn the guard off" },
  config: { value: "FILE", help: "Settings in JSON or YAML" },
  durability: { value: "full|process", help: "Survive a power cut (full, the default), or only a crash" },
  store: { value: "URL", help: "Join a fleet on this PostgreSQL database (default: TURNGATE_STORE, or SQLite alone)" },
  "host-name": { value: "NAME", help: "This host's name in the fleet (default: the machine's)" },
  advertise: { value: "URL", help: "Where the fleet's other servers reach this one (default: where it listens)" },
  procfs: { value: "DIR", help: "Where the host's /proc is mounted" },
  cgroup: { value: "DIR", help: "The cgroup to watch (default: the server's own)" },
} as const;

function capOf(text: string, flag: string): number | null {
  return text === "none" || text === "null" ? null : parseInteger(text, flag, 1, BOUNDS.maxRunningTurns);
}

function patchOfFlags(flags: FlagValues<typeof FLAGS>): SettingsPatch {
  if (flags.pace && flags["no-pace"]) throw new UsageError("Give --pace or --no-pace, not both.");
  if (flags.guard && flags["no-guard"]) throw new UsageError("Give --guard or --no-guard, not both.");
  const patch: SettingsPatch = {};
  if (flags["max-running"] !== undefined) patch.maxRunningTurns = capOf(flags["max-running"], "--max-running");
  if (flags["max-tools"] !== undefined) patch.maxRunningTools = capOf(flags["max-tools"], "--max-tools");
  const kept = flags["interactive-slots"];
  if (kept !== undefined) patch.interactiveSlots = parseInteger(kept, "--interactive-slots", 0, BOUNDS.maxRunningTurns);
  if (flags.pace || flags["no-pace"]) patch.paceByHostLoad = flags.pace === true;
  if (flags.guard || flags["no-guard"]) patch.memory = { guard: flags.guard === true };
  return patch;
}

function tlsOf({ "tls-cert": cert, "tls-key": key, "tls-port": port }: FlagValues<typeof FLAGS>): ServerOptions["tls"] {
  if ((cert ?? key ?? port) === undefined) return undefined;
  return { cert, key, port: port === undefined ? undefined : parseInteger(port, "--tls-port", 0, 65_535) };
}

function fleetOf(flags: FlagValues<typeof FLAGS>): ServerOptions["fleet"] {
  const store = flags.store ?? (process.env.TURNGATE_STORE || undefined);
  if (store === undefined) {
    if ((flags["host-name"] ?? flags.advertise) === undefined) return undefined;
    throw new UsageError("--host-name and --advertise are for a fleet: add --store postgres://…");
  }
  if (flags.advertise === undefined && (flags.listen === "0.0.0.0" || flags.listen === "::")) {
    throw new UsageError(
      `With --listen ${flags.listen}, add --advertise URL so that the other servers can find this one.`,
    );
  }
  return { store, hostName: flags["host-name"] ?? hostname(), advertise: flags.advertise };
}

/** A flag replaces one of the file's `memory` settings, and leaves the rest, or their return to the defaults. */
function withFlags(file: Pick<SettingsPatch, "memory"> | null | undefined, flags: SettingsPatch): SettingsPatch {
  const defaults = Object.fromEntries(Object.keys(DEFAULT_SETTINGS.memory).map((key) => [key, null]));
  const given = file?.memory === null ? defaults : (file?.memory ?? {});
  // What is no object is passed on, to be refused.
  const memory = flags.memory && { memory: isJsonObject(given) ? { ...given, ...flags.memory } : given };
  return { ...file, ...flags, ...memory };
}

/** In a fleet the flags are this host's own, and change no other's. */
function patchOf(config: SettingsPatch = {}, fromFlags: SettingsPatch, hostName: string | undefined): SettingsPatch {
  if (hostName === undefined || Object.keys(fromFlags).length === 0) return withFlags(config, fromFlags);
  return { ...config, hosts: { ...config.hosts, [hostName]: withFlags(config.hosts?.[hostName], fromFlags) } };
}

/** A mistyped sensor directory would otherwise leave pacing blind. */
function directoryOf(path: string | undefined, flag: string): string | undefined {
  if (path === undefined) return undefined;
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) return resolve(path);
  throw new UsageError(`${flag} must name a directory, and ${path} is not one.`);
}

/** The parser is loaded only for a file, since a server would keep it in memory for good. */
async function configOf(path: string | undefined): Promise<ConfigFile | undefined> {
  return path === undefined ? undefined : (await import("../config/config-file.ts")).readConfigFile(path);
}

function withPlace(error: unknown, config: ConfigFile | undefined): unknown {
  if (!(error instanceof TurngateError) || error.field === undefined) return error;
  const place = config?.placeOf(error.field.replace(/^settings\./, ""));
  return place === undefined ? error : new UsageError(`${place}: ${error.message}`);
}

function bannerOf(server: RunningServer, dataDir: string, settings: Settings, hostName?: string): Banner {
  const here = hostName === undefined ? settings : { ...settings, ...settingsOfHost(settings, hostName), hosts: {} };
  const controls = [...hostControls(here), ...quotaControls(settings), ...tenantControls(settings)].join(", ");
  const guardOff = hostName === undefined ? guardSwitch(false) : "A start with --no-guard";
  const lines = [
    `turngate is listening on ${server.url}${server.tlsUrl ? ` and ${server.tlsUrl}` : ""}`,
    `Data directory: ${dataDir}`,
    `Controls: ${controls || "none, so every turn starts at once. Add --max-running N, --pace or --guard."}`,
    ...(here.memory.guard ? [`The guard is on: ${WHAT_THE_GUARD_DOES} ${guardOff} turns it off.`] : []),
  ];
  return { text: lines.map(plain).join("\n"), link: server.signInLink() };
}

/** Others may read a journal or a file, so the link goes to a terminal alone. */
function printable({ text, link }: Banner): string {
  const dashboard = isatty(1)
    ? `${plain(link)} (signs you in once; "turngate open" makes another link)`
    : '"turngate open" signs you in';
  return `${text}\nDashboard: ${dashboard}\n`;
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

/** The parsers are loaded only if a file has to change, since a server would keep them in memory for good. */
async function keepAgentsRouted(dataDir: string, url: string): Promise<void> {
  try {
    const addresses = Object.values(readUndos(dataDir)).flatMap(addressesIn);
    if (addresses.every(({ address }) => address.startsWith(`${url}/`))) return;
    (await import("../setup/follow.ts")).followServer(dataDir, url);
  } catch (error) {
    say(messageOf(error));
  }
}

interface Outlet {
  log(entry: LogEntry): void;
  announce(banner: Banner): void;
}

/** Resolves with the exit code, once the server has closed for good. */
async function serve(flags: FlagValues<typeof FLAGS>, dataDir: string, outlet: Outlet): Promise<number> {
  // Telemetry can be told to export the process's arguments.
  process.argv = process.argv.map(withoutStoreUrl);
  const fromFlags = patchOfFlags(flags);
  const options: ServerOptions = {
    log: outlet.log,
    dataDir,
    port: flags.port === undefined ? undefined : parseInteger(flags.port, "--port", 0, 65_535),
    listen: flags.listen,
    tls: tlsOf(flags),
    plainHttp: flags["plain-http"],
    fleet: fleetOf(flags),
    allowedHosts: flags["allow-host"],
    durability: parseChoice(flags.durability, "--durability", ["full", "process"] as const),
    procfs: directoryOf(flags.procfs, "--procfs"),
    cgroup: directoryOf(flags.cgroup, "--cgroup"),
    approveLoss: flags.yes ? undefined : approveLoss,
    gateway: { loadAgentVariables: async () => (await import("../setup/network.ts")).watchAgentVariables(dataDir) },
    checkAgents: async (server) => (await import("../setup/checkup.ts")).checkAgents(dataDir, server),
  };
  if (options.fleet === undefined) refuseStaleQueue(dataDir);
  const config = await configOf(flags.config);
  const { startServer } = await withSmallHeap(() => import("@turngate/server"));
  const stopped = stopRequest();
  const hostName = options.fleet?.hostName;
  const server = await startServer({ ...options, settings: patchOf(config?.patch, fromFlags, hostName) }).catch(
    (error) => {
      throw withPlace(error, config);
    },
  );
  if (options.fleet !== undefined) markMovedToFleet(dataDir);
  try {
    const removal = whenRemoved(dataDir, process.argv[1] as string);
    await keepAgentsRouted(dataDir, server.url);
    const settings = await withGate(asOperatorOf(dataDir), (gate) => gate.settings());
    const isGuardNamed = (fromFlags.memory ?? config?.patch.memory)?.guard !== undefined;
    if (isGuardNamed) markGuardChosen(dataDir);
    outlet.announce(bannerOf(server, dataDir, settings, hostName));
    const removed = await Promise.race([stopped, removal]);
    if (!removed) return 0;
    say(`The server ends, since ${removed} has been removed or replaced.`);
    return 1;
  } finally {
    await server.close();
  }
}

/** The flags as arguments, but for those that a starter gives in its own way. */
function argumentsOf(flags: FlagValues<typeof FLAGS>): string[] {
  const { detach: _, "data-dir": __, store: ___, ...passed } = flags;
  return Object.entries(passed).flatMap(([name, given]) =>
    [given ?? []].flat().map((value) => (value === true ? `--${name}` : `--${name}=${value}`)),
  );
}

/** Settings are stored, and may have been changed since. The port is remembered, and may have been taken. */
const NOT_REPEATED = /^--(max-running|max-tools|interactive-slots|pace|no-pace|guard|no-guard|config|port)(=|$)/;

/** A revival starts in another folder. */
const PATH_FLAGS = ["procfs", "cgroup", "tls-cert", "tls-key"] as const;

/** The detached process. Its banner holds a sign-in link, so it goes to whoever started it and not to the log. */
async function serveDetached(flags: FlagValues<typeof FLAGS>, dataDir: string): Promise<number> {
  // The callback takes the error of a starter that has left.
  const report = (message: StartReport): unknown => process.send?.(message, () => undefined);
  const paths = Object.fromEntries(PATH_FLAGS.map((name) => [name, flags[name] && resolve(flags[name])]));
  const args = argumentsOf({ ...flags, ...paths }).filter((arg) => !NOT_REPEATED.test(arg));
  const revival = { cli: resolve(process.argv[1] as string), dataDir, args, count: Number(process.env[REVIVALS] ?? 0) };
  let dismissSupervisor: (() => void) | undefined;
  try {
    const exitCode = await serve(flags, dataDir, {
      log(entry) {
        trimLog(dataDir, 2);
        writeAside(logLine(entry));
      },
      announce(banner) {
        // `stop` removes the mark and then looks for a server, so it sees this one or is seen by it.
        if (!isWanted(dataDir)) throw new Error('The server was ended by "turngate stop" as it started.');
        // Staying would keep the starter's folder from being unmounted.
        process.chdir(dataDir);
        dismissSupervisor = startSupervisor(revival);
        report({ banner });
      },
    });
    dismissSupervisor?.();
    return exitCode;
  } catch (error) {
    const { code, field } = error instanceof TurngateError ? error : { code: undefined, field: undefined };
    report({ error: messageOf(error), isBadInput: isBadInput(error), code, field });
    throw error;
  }
}

async function startDetached(flags: FlagValues<typeof FLAGS>, dataDir: string): Promise<void> {
  // A password would show in the arguments for as long as the server runs.
  const env = { ...envAsAsked(process.env), ...(flags.store !== undefined && { TURNGATE_STORE: flags.store }) };
  const args = argumentsOf(flags);
  const { url, pid, banner } = await ensureServer(dataDir, args, env);
  if (banner === undefined) {
    const unused = args.length > 0 ? ' The flags were not applied: "turngate stop" ends it.' : "";
    const guard = flags.guard || flags["no-guard"] ? ` ${guardSwitch(flags.guard === true)} needs no restart.` : "";
    return writeAside(`turngate is already listening on ${url} (process ${pid}).${unused}${guard}\n`, 1);
  }
  writeAside(
    `${printable(banner)}Log: ${plain(logPathOf(dataDir))}\nIt runs as process ${pid}, until "turngate stop".\n`,
    1,
  );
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
    const dataDir = resolve(dataDirToOwn(flags["data-dir"]));
    if (flags.detach) return startDetached(flags, dataDir).then(() => 0);
    if (process.env[DETACHED] && process.send) return serveDetached(flags, dataDir);
    return serve(flags, dataDir, {
      log: (entry) => writeAside(logLine(entry)),
      announce(banner) {
        // Whoever runs a server in the foreground, such as a service manager, also restarts it.
        setWanted(dataDir, false);
        writeAside(printable(banner), 1);
      },
    });
  },
);
