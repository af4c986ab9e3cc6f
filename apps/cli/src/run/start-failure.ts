/** Why a command could not be spawned, with the exit code that a shell would give. `cause` is stored, so it quotes nothing. */
export function startFailure(file: string, error: unknown): { cause: string; exitCode: 126 | 127 } {
  const { code } = error as NodeJS.ErrnoException;
  if (code === "ENOENT") {
    const hint = /[\s=]/.test(file) ? ". No shell is used: give each argument as a word of its own, or use sh -c" : "";
    return { cause: `command not found${hint}`, exitCode: 127 };
  }
  return { cause: code === "EACCES" ? "permission denied" : `cannot be run (${code})`, exitCode: 126 };
}
