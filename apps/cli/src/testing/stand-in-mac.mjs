// Preloaded into a server on Linux, so that it runs the code for macOS against stand-ins for that system's programs.
// The Mac has 8 GiB. To it, the process that `grower.pid` names takes twenty times its real memory, nearly all of it compressed.
// While a file `slow` exists, `ps` and `sysctl` take eight seconds.
import childProcess from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import Module, { syncBuiltinESMExports } from "node:module";
import os from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { isMainThread } from "node:worker_threads";

const GIB = 2 ** 30;
const PAGE = 16384;
const PAGEABLE = 6.5 * GIB;
const OTHERS = 10.5 * GIB;
const RATIO = 2.7;
const execFile = promisify(childProcess.execFile);

function grower() {
  try {
    const pid = readFileSync("grower.pid", "utf8");
    return { pid, bytes: 20 * 1024 * /RssAnon:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1] };
  } catch {
    return { pid: "0", bytes: 0 };
  }
}

/** The file cache stays at a seventh of the uncompressed memory, and the compressor takes what does not fit beside it. */
const compressor = () => Math.min(0.7 * PAGEABLE, (OTHERS + grower().bytes - (6 / 7) * PAGEABLE) / (RATIO - 6 / 7));

const PROGRAMS = {
  "/usr/sbin/sysctl"() {
    const share = compressor() / PAGEABLE;
    return `kern.memorystatus_vm_pressure_level: ${share > 0.66 ? 4 : share > 0.5 ? 2 : 1}\n`;
  },
  "/usr/bin/vm_stat"() {
    const uncompressed = PAGEABLE - compressor();
    const lines = Object.entries({
      "Pages free": 4086 * PAGE,
      "Pages purgeable": 0,
      "File-backed pages": uncompressed / 7,
      "Anonymous pages": (uncompressed * 6) / 7 - 4086 * PAGE,
      "Pages stored in compressor": compressor() * RATIO,
      "Pages occupied by compressor": compressor(),
    }).map(([label, bytes]) => `${label}:      ${Math.round(bytes / PAGE)}.\n`);
    return `Mach Virtual Memory Statistics: (page size of ${PAGE} bytes)\n${lines.join("")}`;
  },
  "/usr/bin/top": () => `PID    MEM\n${grower().pid}   ${Math.round(grower().bytes / 2 ** 20)}M+\n`,
  async "/bin/ps"(args, options) {
    const { stdout } = await execFile("/bin/ps", args, options);
    return stdout.replace(new RegExp(`(?<=^ *${grower().pid} +\\d+ +\\d+ +\\S+ +)\\d+`, "m"), "4096");
  },
};

async function standIn(file, args, options) {
  if (!(file in PROGRAMS)) return execFile(file, args, options);
  if (existsSync("slow") && /(ps|sysctl)$/.test(file)) {
    await sleep(Math.min(8000, options.timeout));
    if (options.timeout < 8000) throw Object.assign(new Error(`${file} timed out`), { killed: true });
  }
  return { stdout: await PROGRAMS[file](args, options) };
}

if (isMainThread) {
  // SQLite's binary is chosen by the platform, and has to be the real one's.
  const resolve = Module._resolveFilename;
  Module._resolveFilename = (request, ...rest) => resolve(request.replace(/darwin(?=-\w+\.node$)/, "linux"), ...rest);
  Object.defineProperty(process, "platform", { value: "darwin" });
  os.totalmem = () => 8 * GIB;
  childProcess.execFile = Object.assign(childProcess.execFile.bind(childProcess), { [promisify.custom]: standIn });
  syncBuiltinESMExports();
}
