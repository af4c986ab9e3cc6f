import { type HostSample, type Leftover, processKey } from "@turngate/contracts";
import type { Measurement, Watch } from "../sensors.ts";
import { CpuLedger, type CpuMeter, totalCpuMs } from "./cpu-meter.ts";
import type { Forest } from "./forest.ts";
import type { ProcessEntry, ProcessTable } from "./process-table.ts";
import type { ScriptNames } from "./script-names.ts";
import type { Member, Tree } from "./tree.ts";
import { reportTree, reportUnowned, type SizeOf, sumOf } from "./tree-report.ts";

/** The largest are named. */
const MAX_LEFTOVERS = 100;
/** How often idle sessions are listed where that is cheap, and how often anything is where it is not. */
const IDLE_INTERVAL_MS = 5000;
const COSTLY_INTERVAL_MS = 1000;
/** The same while memory is about to run out. */
const URGENT_INTERVAL_MS = 150;

/** Adds up what the processes of each turn and session use. Calls must not overlap. */
export class Measurer {
  readonly #table: ProcessTable;
  readonly #forest: Forest;
  readonly #ledger = new CpuLedger();
  readonly #names: ScriptNames;
  #measuredAtMs = -Infinity;
  #last: Measurement = { trees: [], gone: [], leftovers: [] };

  constructor(table: ProcessTable, forest: Forest) {
    this.#table = table;
    this.#forest = forest;
    this.#names = forest.names;
  }

  async measure({ measure, watch = [], atWork = [], isCloseLook = false, guard }: Watch): Promise<Measurement> {
    const forest = this.#forest;
    const wasIdle = [...forest.live.values()].every(({ turnIds }) => turnIds.length === 0);
    const isIdle = wasIdle && measure.length + atWork.length === 0 && !isCloseLook;
    const idleIntervalMs = this.#table.isCostly ? Infinity : watch.length > 0 ? IDLE_INTERVAL_MS : 0;
    const costlyIntervalMs = guard?.isUrgent ? URGENT_INTERVAL_MS : COSTLY_INTERVAL_MS;
    const intervalMs = isIdle ? idleIntervalMs : this.#table.isCostly ? costlyIntervalMs : 0;
    if (performance.now() - this.#measuredAtMs < intervalMs) return this.#last;
    forest.register({ measure, watch });
    if (isIdle && forest.live.size + forest.finished.length === 0) return { trees: [], gone: [], leftovers: [] };

    const [before, beforeAtMs] = [forest.listing, forest.listedAtMs];
    await forest.update(isIdle && watch.length === 0 ? "known" : "all");
    this.#chargeCpu(forest.listedAtMs);
    this.#dropResidents();
    const owned = [...forest.live.values(), ...forest.finished].flatMap(({ members }) => members.map(entryOf));
    const isUnowned = (entry: ProcessEntry): boolean =>
      entry.state !== "dead" && !forest.members.has(processKey(entry));
    const unowned = isCloseLook ? [...forest.listing.byPid.values()].filter(isUnowned) : [];
    const entries = [...owned, ...unowned];
    const sizes = await this.#table.sizes(entries, guard?.isUrgent);
    const bytesOf = new Map(entries.map((entry, index) => [entry, sizes[index] ?? null]));
    const sizeOf: SizeOf = (entry) => bytesOf.get(entry) ?? 0;
    // Where a read runs a program, names wait until somebody looks.
    if (isCloseLook || !this.#table.isCostly) await this.#names.learn(entries, forest.listing);
    const readings = { sizeOf, nameOf: this.#names.nameOf };
    this.#last = {
      trees: this.#turnsUse((entry) => bytesOf.get(entry) ?? undefined),
      gone: [...forest.live.values()]
        .filter(({ isGone, turnIds }) => isGone && turnIds.length > 0)
        .map(({ root }) => root),
      leftovers: this.#leftovers(sizeOf),
    };
    const processes = {
      ageErrorMs: this.#table.ageErrorMs,
      trees: Array.from(forest.live.values(), (tree) => reportTree(forest, tree, readings)),
      ...(isCloseLook && { unowned: reportUnowned(unowned, readings, before, forest.listedAtMs - beforeAtMs) }),
    };
    const { listedAtMs } = forest;
    return { ...this.#last, processes: () => ({ ...processes, ageMs: Math.round(performance.now() - listedAtMs) }) };
  }

  #turnsUse(bytesOf: (entry: ProcessEntry) => number | undefined): HostSample["trees"] {
    const trees: NonNullable<HostSample["trees"]> = [];
    for (const { members, turnIds, cpu } of this.#forest.live.values()) {
      const known = members.flatMap(({ entry }) => bytesOf(entry) ?? []);
      const [bytes, cores] = [sumOf(known, (size) => size), cpu.read(this.#forest.listedAtMs)];
      if (known.length === 0) continue;
      for (const id of turnIds) trees.push([id, Math.round(bytes / turnIds.length), cores / turnIds.length]);
    }
    return trees;
  }

  #leftovers(sizeOf: SizeOf): Leftover[] {
    const leftovers = this.#forest.finished.flatMap(({ members, turnIds: [turnId = ""] }) =>
      members.map(({ entry }): Leftover => {
        const { pid, startTime, ageMs } = entry;
        return {
          turnId,
          pid,
          startTime,
          name: this.#names.nameOf(entry),
          bytes: sizeOf(entry),
          ageMs: Math.round(ageMs),
        };
      }),
    );
    return leftovers.sort((a, b) => b.bytes - a.bytes).slice(0, MAX_LEFTOVERS);
  }

  #chargeCpu(atMs: number): void {
    const { members, listing, live } = this.#forest;
    const usedMs = this.#ledger.advance([...members.values()].map(entryOf), listing);
    const spanMs = atMs - this.#measuredAtMs;
    this.#measuredAtMs = atMs;
    const charge = (meter: CpuMeter, entry: ProcessEntry): void => {
      if (!meter.hasBegun) meter.add(totalCpuMs(entry));
      // An orphan that is found late brings only this span's share of its time.
      else meter.add(usedMs.get(entry) ?? totalCpuMs(entry) * Math.min(1, spanMs / Math.max(1, entry.ageMs)));
    };
    for (const { entry, tree, branch } of members.values()) {
      charge(tree.cpu, entry);
      charge(branch?.cpu ?? tree.ownCpu, entry);
    }
    for (const { branch } of members.values()) if (branch?.cpu.hasBegun === false) branch.cpu.begin(branch.startedAtMs);
    for (const { cpu, ownCpu, root } of live.values())
      for (const meter of cpu.hasBegun ? [] : [cpu, ownCpu]) meter.begin(atMs - (listing.find(root)?.ageMs ?? 0));
  }

  /** A process that was there before its turn is no leftover, and neither is what it still looks after. */
  #dropResidents(): void {
    const { finished, listing, members } = this.#forest;
    const ownLine = listing.ownLine();
    const residentRoot = ({ root, isResident }: Tree): ProcessEntry | undefined =>
      isResident || ownLine.has(root.pid) ? listing.find(root) : undefined;
    const dropped = new Set<Member>();
    for (const tree of finished) {
      const root = residentRoot(tree);
      if (root === undefined) continue;
      for (const member of tree.members) if (listing.lineOf(member.entry).includes(root)) dropped.add(member);
      tree.members = tree.members.filter((member) => !dropped.has(member));
      tree.sessionId = undefined;
      tree.ownSessions.clear();
    }
    for (const [key, member] of members) if (dropped.has(member)) members.delete(key);
  }
}

const entryOf = ({ entry }: Member): ProcessEntry => entry;
