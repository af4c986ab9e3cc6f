import { mkdirSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { UsageError } from "../arguments.ts";
import { readText, removeEmptyFolders, writeText } from "./files.ts";
import { launcherFiles, noticeMarkOf } from "./launcher.ts";
import type { Plan } from "./plan.ts";
import { readUndos, type Undos, writeUndos } from "./undo.ts";

function writeFiles(plan: Plan): void {
  // An open agent saves its own settings too.
  const saved = plan.changed.find(({ path, before }) => readText(path) !== before);
  if (saved) throw new UsageError(`${saved.path} changed meanwhile. Run the command again.`);
  for (const { path, after } of plan.changed) writeText(path, after);
}

const undosOf = (plans: readonly Plan[]): Undos =>
  Object.fromEntries(plans.flatMap((plan) => plan.changed.map(({ path, undo }) => [path, undo])));

/** Whether it had to be written. */
export function writeLauncher(dataDir: string, plans: readonly Plan[]): boolean {
  const files = launcherFiles(dataDir, { ...readUndos(dataDir), ...undosOf(plans) });
  const outdated = [...files].filter(([path, text]) => readText(path) !== text);
  for (const [path, text] of outdated) {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    writeText(path, text);
  }
  rmSync(noticeMarkOf(dataDir), { force: true });
  return outdated.length > 0;
}

/** The way back is written first, so that a crash between the two loses nothing. */
export function applySetup(plan: Plan, dataDir: string): void {
  if (plan.changed.length === 0) return;
  writeUndos(dataDir, { ...readUndos(dataDir), ...undosOf([plan]) });
  writeFiles(plan);
}

/** The launcher stays, since sessions that are open still run it. */
export function applyRemoval(plan: Plan, dataDir: string): void {
  writeFiles(plan);
  const undos = readUndos(dataDir);
  for (const path of plan.recorded) {
    const { missingFolder } = undos[path] ?? {};
    if (missingFolder !== undefined) removeEmptyFolders(path, missingFolder);
    delete undos[path];
  }
  if (plan.recorded.length > 0) writeUndos(dataDir, undos);
}
