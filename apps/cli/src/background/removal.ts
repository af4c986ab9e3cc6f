import { realpathSync, statSync } from "node:fs";
import { join } from "node:path";

const CHECK_EVERY_MS = 1000;
/** An upgrade takes the install away for a moment, and the server outlasts that. */
const CHECKS_WITHOUT_INSTALL = 10;

/** The server keeps these open, so a file that replaces one cannot have its inode. */
const OPEN_FILES = ["turngate.lock", "turngate.db"];

/** `undefined` only for a file that is known to be gone, and `null` where a failing disk does not tell. */
function inodeOf(path: string): bigint | undefined | null {
  try {
    return statSync(path, { bigint: true }).ino;
  } catch (error) {
    return /^(ENOENT|ENOTDIR)$/.test((error as NodeJS.ErrnoException).code ?? "") ? undefined : null;
  }
}

/**
 * Resolves with what has been removed from under this server. Without its data directory nobody can reach it, and what
 * it stores is lost. Without its install, no hook tells it that a turn has ended.
 */
export function whenRemoved(dataDir: string, cli: string): Promise<string> {
  const program = realpathSync(cli);
  const files = OPEN_FILES.map((name) => join(dataDir, name))
    .map((path) => ({ path, inode: inodeOf(path) }))
    .filter(({ inode }) => typeof inode === "bigint");
  let misses = 0;
  return new Promise((resolve) => {
    const timer = setInterval(() => {
      misses = inodeOf(program) === undefined ? misses + 1 : 0;
      const lost = files.find(({ path, inode }) => ![inode, null].includes(inodeOf(path)));
      if (lost === undefined && misses < CHECKS_WITHOUT_INSTALL) return;
      clearInterval(timer);
      resolve(lost?.path ?? program);
    }, CHECK_EVERY_MS).unref();
  });
}
