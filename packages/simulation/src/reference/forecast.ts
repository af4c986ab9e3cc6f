import type { Progress, ReadonlyChurnMap, Settings, TurnRecord } from "@turngate/contracts";
import { DAY_MS, GIB } from "../scenario.ts";

interface Tree {
  record: TurnRecord;
  /** Where it ran, which a backoff may have changed by the time that it is learned from. */
  route: Progress["route"];
  bytes: number;
  peakBytes: number;
}

export interface Peak {
  profile: string;
  bytes: number;
  atMs: number;
}

const profileOf = ({ spec, progress }: TurnRecord): string | undefined =>
  spec.profile ?? (progress.route ?? spec).provider;
const isFresh = ({ atMs }: Peak, nowMs: number): boolean => nowMs - atMs < 14 * DAY_MS;
const isStarted = ({ progress }: TurnRecord): boolean => progress.state === "running" || progress.state === "suspended";

export const isMeasured = (record: TurnRecord): boolean =>
  isStarted(record) && record.spec.kind !== "request" && record.progress.process !== undefined;

/** What has been measured and learned. It follows the whole scenario, and never takes a peak from the store. */
export class Forecast {
  readonly trees = new Map<string, Tree>();
  /** Oldest first. Replaced, never changed, so that a failed commit can go back to an earlier list. */
  peaks: readonly Peak[] = [];

  measure(record: TurnRecord, bytes: number): void {
    if (!isMeasured(record)) return;
    this.trees.set(record.id, {
      record,
      route: record.progress.route,
      bytes,
      peakBytes: Math.max(bytes, this.trees.get(record.id)?.peakBytes ?? 0),
    });
  }

  /** After a sample: a turn's peak includes its blocking children, and theirs. */
  addUpFamilies(records: readonly TurnRecord[]): void {
    const familyBytes = (id: string): number =>
      records
        .filter(({ spec, progress }) => spec.parentId === id && spec.blocksParent && !progress.orphaned)
        .reduce((sum, child) => sum + familyBytes(child.id), this.trees.get(id)?.bytes ?? 0);
    for (const [id, tree] of this.trees) tree.peakBytes = Math.max(tree.peakBytes, familyBytes(id));
  }

  isLearned(record: TurnRecord, nowMs: number): boolean {
    const isOwn = (peak: Peak): boolean => peak.profile === profileOf(record) && isFresh(peak, nowMs);
    return record.spec.memoryBytes === undefined && this.peaks.some(isOwn);
  }

  fade(nowMs: number): void {
    this.peaks = this.peaks.filter((peak) => isFresh(peak, nowMs));
  }

  /** Without `nowMs`, peaks that are due to fade still count, as they do during recovery. */
  expectedBytes(record: TurnRecord, settings: Settings, nowMs = -Infinity): number {
    if (record.spec.memoryBytes !== undefined) return record.spec.memoryBytes;
    const profile = profileOf(record);
    const sizes = this.peaks
      .filter((peak) => peak.profile === profile && isFresh(peak, nowMs))
      .map(({ bytes }) => bytes)
      .sort((a, b) => a - b);
    const high = sizes.find((_, at) => (at + 1) * 100 >= sizes.length * 95);
    let expected = high === undefined ? (settings.memory.defaultTurnBytes ?? GIB) : Math.round(high * 1.05);
    for (const { record: other, peakBytes } of this.trees.values()) {
      const isAlike = profile !== undefined && profileOf(other) === profile && other.spec.memoryBytes === undefined;
      if (isAlike) expected = Math.max(expected, peakBytes);
    }
    return expected;
  }

  /** Learns from the attempts that have just ended. One that did not complete counts only if it outgrew its forecast. */
  learn(settings: Settings, nowMs: number): void {
    // A worker that lets go of several turns at once does so youngest first.
    const ended = [...this.trees.values()].filter(({ record }) => !isStarted(record));
    for (const { record: now, route, peakBytes: bytes } of ended.sort((a, b) => b.record.seq - a.record.seq)) {
      const record = { seq: now.seq, id: now.id, spec: now.spec, progress: { ...now.progress, route } };
      this.trees.delete(record.id);
      const profile = profileOf(record);
      if (profile === undefined) continue;
      if (record.progress.outcome !== "completed" && bytes <= this.expectedBytes(record, settings)) continue;
      const surplus = this.peaks.filter((peak) => peak.profile === profile).at(-32);
      this.peaks = [...this.peaks.filter((peak) => peak !== surplus), { profile, bytes, atMs: nowMs }];
    }
  }

  /** After a failed commit, trees outlive the rebuild if their turns are still started. */
  rebuild(turns: ReadonlyChurnMap<string, TurnRecord>): void {
    for (const [id, tree] of this.trees) {
      const record = turns.get(id);
      if (record && isStarted(record)) tree.record = record;
      else this.trees.delete(id);
    }
  }
}
