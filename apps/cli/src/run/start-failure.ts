import { messageOf } from "@turngate/contracts";

/** Why a command could not be spawned, with the exit code that a shell would give. */
export function startFailure(file: string, error: unknown): { message: string; exitCode: 126 | 127 } {
  const { code } = error as NodeJS.ErrnoException;
  if (code === "ENOENT") {
    const hint = /\s/.test(file) ? ". No shell is used: give each argument as a word of its own, or use sh -c" : "";
    return { message: `${file}: command not found${hint}`, exitCode: 127 };
  }
  const why = code === "EACCES" ? "permission denied" : `cannot be run (${code ?? messageOf(error)})`;
  return { message: `${file}: ${why}`, exitCode: 126 };
}
