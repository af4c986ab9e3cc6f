import { isJsonObject, type LogEntry, type SettingsPatch, TurngateError } from "@turngate/contracts";
import { checkOptions, dataDirToOwn, type Gate } from "@turngate/gate";

export interface OpenOptions {
  /** Where the queue is stored. Default: `TURNGATE_DATA_DIR`, else the platform's state directory. */
  dataDir?: string;
  /** A merge patch over the stored settings, applied before any turn starts. */
  settings?: SettingsPatch;
  /** Settings that apply only where the operator has chosen nothing. They are not stored, but for those that keep more history. */
  defaults?: SettingsPatch;
  /** `full` (default) survives a power cut; `process` survives a crash of the process, and is faster. */
  durability?: "full" | "process";
  /** Where the host's `/proc` is mounted. */
  procfs?: string;
  /** The directory of the cgroup to watch. Default: this process's own. */
  cgroup?: string;
  /** Told of changes of settings and pressure, storage failures, lost turns and overrides. Default: silence. */
  log?: (entry: LogEntry) => void;
}

const isPath = (value: unknown): boolean => typeof value === "string" && value !== "" && !value.includes("\0");

/** The store finds its thread's script and its migrations from the module's own address, which a bundler changes. */
function checkNotBundled(): void {
  const here: string | undefined = import.meta.url;
  const { existsSync } = process.getBuiltinModule("node:fs");
  if (here && (new URL(here).pathname.endsWith(".ts") || existsSync(new URL("sqlite-worker.js", here)))) return;
  throw new TurngateError(
    "invalid_request",
    "openGate cannot run from a bundle, since it needs its package's files and native SQLite: mark turngate as external (esbuild: --external:turngate), or bundle turngate/client and connect to a server",
  );
}

/**
 * Runs the queue inside this process, as its operator. Rejects with `locked` if another gate or server owns the
 * data directory. The caller must `close` the gate to give the directory up.
 */
export async function openGate(options: OpenOptions = {}): Promise<Gate> {
  checkOptions(options, {
    dataDir: [isPath, "the path of a directory"],
    settings: [isJsonObject, "an object, such as { maxRunningTurns: 4 }"],
    defaults: [isJsonObject, "an object, such as { maxRunningTurns: 4 }"],
    durability: [(value) => value === "full" || value === "process", '"full" or "process"'],
    procfs: [isPath, "the path of a directory"],
    cgroup: [isPath, "the path of a directory"],
    log: [(value) => typeof value === "function", "a function that takes a log entry"],
  });
  checkNotBundled();
  // Effect and SQLite are loaded only by those who embed.
  const { embed } = await import("./embed.ts");
  return embed({ ...options, dataDir: dataDirToOwn(options.dataDir) });
}
