import { join } from "node:path";
import { messageOf } from "@turngate/contracts";
import { readText, writeText } from "./files.ts";
import type { Emptied, Path } from "./formats/format.ts";

/** What cannot be told from a file that has been set up. It is no copy, since such files may hold keys. */
export interface Undo {
  agent: string;
  wasMissing: boolean;
  missingFolder?: string;
  emptied: Emptied;
  /** By path in JSON: what was written, and the spelling of what it replaced. */
  settings: Record<string, { wrote: unknown; replaced?: string } & AddressHistory>;
}

interface AddressHistory {
  /** The address that the agent called before it was routed. */
  called?: string;
  /** When the gateway last moved to another port. */
  movedAtMs?: number;
}

export interface WrittenAddress extends AddressHistory {
  path: Path;
  address: string;
}

/** The gateway's addresses that were written to a file. */
export function addressesIn({ settings }: Undo): WrittenAddress[] {
  return Object.entries(settings).flatMap(([key, { wrote, called, movedAtMs }]) =>
    typeof wrote === "string" && wrote.includes("/gateway/")
      ? [{ path: JSON.parse(key), address: wrote, called, movedAtMs }]
      : [],
  );
}

/** By the file's path. */
export type Undos = Record<string, Undo>;

export const undosFileOf = (dataDir: string): string => join(dataDir, "setup.json");

export function readUndos(dataDir: string): Undos {
  try {
    return JSON.parse(readText(undosFileOf(dataDir)) ?? "{}");
  } catch (error) {
    throw new Error(`Cannot read ${undosFileOf(dataDir)} (${messageOf(error)}). Move it away.`, { cause: error });
  }
}

export function writeUndos(dataDir: string, undos: Undos): void {
  writeText(undosFileOf(dataDir), Object.keys(undos).length > 0 ? `${JSON.stringify(undos, null, 2)}\n` : undefined);
}
