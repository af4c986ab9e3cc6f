import { messageOf, TurngateError } from "@turngate/contracts";

/** The SQLite or system code of an error, or "". */
export function codeOf(error: unknown): string {
  return typeof error === "object" && error !== null && "code" in error ? String(error.code) : "";
}

export function damaged(file: string, detail: string): TurngateError {
  return new TurngateError(
    "unusable_store",
    `${file} is damaged (${detail.replace(/\s+/g, " ")}). Restore it from a backup, or move it away to start empty.`,
  );
}

export function foreign(file: string): TurngateError {
  return new TurngateError(
    "unusable_store",
    `${file} is not a turngate database. Move it away, or choose another data directory.`,
  );
}

const FIXES: [code: RegExp, fix: string][] = [
  [/FULL|ENOSPC|EDQUOT/, "Free some space on its disk."],
  [/IOERR/, "Check that its disk is healthy and has room."],
  [/READONLY|CANTOPEN|PERM|EACCES|EROFS/, "Make it and its directory writable for this user."],
  [/BUSY|LOCKED/, "Close the other program that is writing to it."],
];

/** Words any failure of the driver as one line with the file, the cause and the fix. */
export function storageFailure(file: string, error: unknown): TurngateError {
  if (error instanceof TurngateError) return error;
  if (error instanceof SyntaxError) return damaged(file, "a stored record is not valid JSON");
  const code = codeOf(error);
  const fix = FIXES.find(([pattern]) => pattern.test(code))?.[1];
  const cause = `${messageOf(error)}${code === "" ? "" : ` (${code})`}`;
  const line = `Could not use ${file}: ${cause}.`;
  return new TurngateError("storage_failed", fix === undefined ? line : `${line} ${fix}`);
}
