import { existsSync, realpathSync } from "node:fs";
import { dirname, join, resolve, sep } from "node:path";
import type { Env, ReadFile } from "./agent.ts";
import { valueAt } from "./config.ts";

const real = (path: string): string => join(existsSync(path) ? realpathSync(path) : resolve(path), sep);

/** Of the rules that cover a folder, the one with the longest path counts. With none, the folder is not trusted. */
function isTrusted(folder: string, rules: object): boolean {
  const [, level] =
    Object.entries(rules)
      .filter(([path, each]) => real(folder).startsWith(real(each === "TRUST_PARENT" ? dirname(path) : path)))
      .sort(([a], [b]) => b.length - a.length)[0] ?? [];
  return level === "TRUST_FOLDER" || level === "TRUST_PARENT";
}

/** Gemini CLI skips every hook, the user's own included, in a folder that it does not trust. */
export function untrustedFolder(folder: string, read: ReadFile, env: Env): string | undefined {
  const finding = `Its hooks do not run in ${folder}, or in any other folder that it does not trust.`;
  if (env.GEMINI_RESTRICTED_MODE === "true") return `${finding} Unset GEMINI_RESTRICTED_MODE.`;
  if (env.GEMINI_CLI_TRUST_WORKSPACE === "false") return `${finding} Unset GEMINI_CLI_TRUST_WORKSPACE.`;
  if (env.GEMINI_CLI_TRUST_WORKSPACE === "true") return undefined;
  if (valueAt(read("settings.json"), "security", "folderTrust", "enabled") === false) return undefined;
  if (isTrusted(folder, read(env.GEMINI_CLI_TRUSTED_FOLDERS_PATH || "trustedFolders.json") ?? {})) return undefined;
  return `${finding} Trust the folder in gemini, with /permissions, or start it with "turngate run -- gemini".`;
}
