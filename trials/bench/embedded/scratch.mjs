import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { importBuilt } from "../built-package.mjs";

export function scratchFolder(keep) {
  const folder = mkdtempSync(join(tmpdir(), "turngate-bench-"));
  keep({ close: () => rmSync(folder, { recursive: true, force: true }) });
  return folder;
}

export async function scratchGate(keep, durability, settings) {
  const { openGate } = await importBuilt("turngate");
  return keep(await openGate({ dataDir: scratchFolder(keep), durability, settings }));
}
