// The part of the migration to format 3 that SQL cannot do: it rewrites the JSON of older records, on either engine.
import {
  addUsage,
  DEFAULT_SETTINGS,
  hasTokens,
  type Progress,
  type Settings,
  type TurnRecord,
  type Usage,
  type Waits,
} from "@turngate/contracts";
import { type EntryRow, entryOf, recordOf, type TurnRow } from "./rows.ts";

/** A store of an older format needs this. So does one of format 2, which still holds what format 1 wrote. */
export const UPGRADE_VERSION = 3;

const HOOKS_TURN = /^agent-[0-9a-f]{12}$/;

/** Format 1 kept only the last limit that held a turn. The rest of a first wait has no known reason. */
function waitsOf({ waitedFor, submittedWallMs, startedWallMs, endedWallMs, attempt }: Progress): Waits | undefined {
  const firstWaitMs = attempt > 1 ? 0 : (startedWallMs ?? endedWallMs ?? submittedWallMs) - submittedWallMs;
  const unknown = firstWaitMs - (waitedFor?.ms ?? 0);
  if (waitedFor === undefined && unknown <= 0) return undefined;
  return { ...(waitedFor && { [waitedFor.reason]: waitedFor.ms }), ...(unknown > 0 && { unknown }) };
}

/** Each method gives the rows that must be written again. */
export class Upgrade {
  private readonly stored: readonly EntryRow[];
  /** When a turn that is being forced to stop is ended. Format 1 stored no time for that. */
  private readonly evictAtAwakeMs: number;
  /** What requests used, by the id of a parent that is yet to be read. Format 1 kept no sum on the parent. */
  private readonly requestUsage = new Map<string, Usage>();

  constructor(entries: readonly EntryRow[]) {
    this.stored = entries;
    const values = new Map(entries.map(entryOf));
    const { nowMs = 0, asleepMs = 0 } = (values.get("clock") ?? {}) as { nowMs?: number; asleepMs?: number };
    const { stopGraceMs = DEFAULT_SETTINGS.stopGraceMs } = (values.get("settings") ?? {}) as Partial<Settings>;
    this.evictAtAwakeMs = nowMs - asleepMs + stopGraceMs;
  }

  /** The samples of format 1's profiles have a peak and a time, but no mean. */
  entries(): EntryRow[] {
    return this.stored.flatMap((row) => {
      const [key, samples] = entryOf(row);
      if (!key.startsWith("profile\n")) return [];
      const value = JSON.stringify((samples as number[][]).map(([size, atMs, mean = 0]) => [size, atMs, mean]));
      return value === row.value ? [] : { key: row.key, value };
    });
  }

  /** Give it every turn, newest first, so that a turn comes after its requests. */
  turns(rows: readonly TurnRow[]): Pick<TurnRow, "seq" | "progress">[] {
    return rows.flatMap((row) => {
      const progress = JSON.stringify(this.progressOf(recordOf(row)));
      return progress === row.progress ? [] : { seq: row.seq, progress };
    });
  }

  private progressOf({ id, spec: { kind, parentId, payloadDigest }, progress }: TurnRecord): Progress {
    progress.waitedMs ??= waitsOf(progress);
    progress.requestUsage ??= this.requestUsage.get(id);
    this.requestUsage.delete(id);
    if (kind === "request" && parentId !== undefined && hasTokens(progress.usage)) {
      this.requestUsage.set(parentId, addUsage(this.requestUsage.get(parentId), progress.usage));
    }
    if (progress.stop === "forced" && progress.state !== "ended") progress.evictAtAwakeMs ??= this.evictAtAwakeMs;
    // The server of 0.2 held its hooks' turns by a lease, which nobody renews now. An idle agent must not keep them alive.
    if (HOOKS_TURN.test(id) && payloadDigest !== undefined && progress.state !== "ended") progress.process = undefined;
    return progress;
  }
}
