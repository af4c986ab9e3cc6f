import type { Expectation, Settings } from "@turngate/contracts";
import type { Payment } from "./budgets.ts";
import type { Clocks } from "./clocks.ts";
import type { Holders } from "./holders.ts";
import type { Ledger } from "./ledger.ts";
import { byRank, holdsSlotOn, type Row, threadBlocker, waitsFor } from "./rows.ts";
import type { Sensed, Work } from "./sensing.ts";

export interface Host {
  name: string;
  /** Its key in the store, and in reservations. */
  key: string;
  sensed?: Sensed;
  reportedAtMs: number;
  /** Of a turn that is no prompt. */
  lastStartAtMs: number;
  /** When a prompt last started although the host was short for it. */
  lastPromptAtMs: number;
  /** How many of its samples in a row have had no turn or tool to explain them. */
  emptySamples: number;
}

export const RESOURCES = ["memory", "cpu"] as const;
export type Resource = (typeof RESOURCES)[number];

/** The forecast's figures are taken from the scheduler. */
export interface Forecast {
  of(host: string, resource: Resource, id: string): Expectation;
  roomFor(
    host: string,
    resource: Resource,
    id?: string,
  ): Record<"available" | "floor" | "reserve" | "forTools" | "spare", number> | undefined;
  /** The share of the CPU's load that known work accounts for. */
  explainedPercent(host: string): number;
  isLight(profile: string): boolean;
}

/** All that decides whether a turn may start. The ledger has the time. */
export interface World {
  isFleet: boolean;
  settings: Settings;
  rows: Row[];
  ledger: Ledger;
  payments: readonly Payment[];
  /** The wall clock less the service's. Only budgets read it. */
  wallSkewMs: number;
  holders: Holders;
  clocks: Clocks;
  hosts: Host[];
  forecast: Forecast;
  /** By started turn: what its samples show of its work. */
  activity: Map<string, Work>;
}

/** Whether a draining instance's turn cannot end before this one does. */
function isAwaitedByDrain({ rows, holders }: World, row: Row): boolean {
  const awaiters = new Set([row]);
  for (const each of awaiters) for (const other of rows) if (waitsFor(rows, other, each)) awaiters.add(other);
  return [...awaiters].some(({ progress }) => {
    const instance = holders.instances.get(progress.instance ?? "");
    return instance?.attachment && instance.isDraining && !instance.isClosing;
  });
}

/** The hosts on which a waiting turn's holder is ready for it. */
export function hostsOf(world: World, row: Row): Host[] {
  const [{ hosts, holders }, { spec, progress }] = [world, row];
  if (spec.worker === undefined) return hosts.filter(({ name }) => name === progress.host && !progress.away);
  const served = (isDraining: boolean): Host[] =>
    hosts.filter(({ name }) => (spec.host ?? name) === name && holders.isServedOn(name, isDraining));
  const ready = served(false);
  if (ready.length > 0) return ready;
  const draining = served(true);
  return draining.length > 0 && isAwaitedByDrain(world, row) ? draining : [];
}

/** Whether the turn waits on limits alone. */
export function isInLine(world: World, row: Row): boolean {
  const { held, preparing, notBeforeMs = 0 } = row.progress;
  if (!row.isWaiting) return row.isResuming;
  if (held || preparing || world.ledger.nowMs < notBeforeMs) return false;
  return !threadBlocker(world.rows, row) && hostsOf(world, row).length > 0;
}

export const lineOf = (world: World): Row[] => world.rows.filter((row) => isInLine(world, row)).sort(byRank);

const capOf = ({ settings }: World, host: string): number =>
  (settings.hosts[host]?.maxRunningTurns as number | undefined) ?? settings.maxRunningTurns ?? Infinity;

/** The slots that `row` may take on a host, less those that `holders` have. */
export function slotsLeft(world: World, holders: readonly Row[], row: Row, host: string): number {
  const [cap, { interactiveSlots }] = [capOf(world, host), world.settings];
  const taken = holders.filter((each) => holdsSlotOn(each, host));
  if (row.isInteractive) return cap - taken.length;
  const general = Math.max(1, cap - interactiveSlots) - taken.filter((each) => !each.isInteractive).length;
  return Math.min(cap - taken.length, general);
}
