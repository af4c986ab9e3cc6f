import {
  type CpuStatus,
  type GuardStatus,
  type HeavyTurn,
  type HostStatus,
  labelOf,
  type MemoryStatus,
  type TurnForecast,
} from "@turngate/contracts";
import { take } from "../collections/take.ts";
import { forecastOf } from "../hosts/forecast.ts";
import { profileNameOf } from "../hosts/profiles.ts";
import { CPU, MEMORY } from "../hosts/resources.ts";
import { isSilent } from "../limits/silence.ts";
import { pauseBelowBytesOf } from "../state/guard.ts";
import type { Host, LiveTurn } from "../state/model.ts";
import { placementsOf } from "../state/placement.ts";
import type { Positions } from "../state/positions.ts";
import type { State } from "../state/state.ts";
import { sessionStatuses } from "./sessions.ts";

const HEAVIEST_SHOWN = 5;
const PROMISES_SHOWN = 10;
const LEFTOVERS_SHOWN = 20;
/** How many turns in line for other hosts are looked past, for this host's next. */
const LOOKAHEAD_TURNS = 64;

const hundredths = (cores: number): number => Math.round(cores * 100) / 100;

function turnForecast(state: State, host: Host, turn: LiveTurn): TurnForecast {
  return {
    id: turn.id,
    kind: turn.kind,
    label: labelOf(turn),
    profile: profileNameOf(turn) ?? null,
    memory: forecastOf(state, host, MEMORY).of(turn),
    cpu: forecastOf(state, host, CPU).of(turn),
  };
}

function heaviestOn({ started, monitor }: Host): HeavyTurn[] {
  const measured = [...started].flatMap((turn) => {
    const { id, spec } = turn;
    const { whole, sampledAtMs = -Infinity } = monitor.observed.get(id) ?? {};
    // A turn can outlast its processes. Its last measurement is then older than the last listing.
    if (!whole?.count || whole.now === 0 || sampledAtMs < monitor.listedAtMs) return [];
    return [{ id, threadId: spec.threadId ?? null, label: labelOf(turn), bytes: whole.now }];
  });
  return measured.sort((a, b) => b.bytes - a.bytes).slice(0, HEAVIEST_SHOWN);
}

export function nextOn(state: State, host: Host): LiveTurn | undefined {
  const { tool, turn } = state.numbered;
  const isHere = (each: LiveTurn): boolean =>
    each.lane !== null && placementsOf(state, each).some((placement) => placement.host === host);
  const firstOf = (waiting: Positions): LiveTurn | undefined =>
    waiting.inOrder(LOOKAHEAD_TURNS).find(isHere) ?? take(waiting.inLine, LOOKAHEAD_TURNS).find(isHere);
  return firstOf(tool) ?? firstOf(turn);
}

/** The room is that which the next in line has, so that the figures add up to its verdict. */
export function memoryStatus(state: State, host: Host, next: LiveTurn | undefined): MemoryStatus | null {
  const forecast = forecastOf(state, host, MEMORY);
  const room = forecast.roomFor(next);
  if (room === undefined || host.monitor.memory === null) return null;
  return {
    ...host.monitor.memory,
    promisedBytes: room.promised,
    floorBytes: room.floor,
    reserveBytes: room.reserve,
    toolRoomBytes: Math.round(room.forTools),
    spareBytes: Math.round(room.spare),
  };
}

function cpuStatus(state: State, host: Host, next: LiveTurn | undefined): CpuStatus | null {
  const forecast = forecastOf(state, host, CPU);
  const room = forecast.roomFor(next);
  if (room === undefined || host.monitor.cores === undefined) return null;
  return {
    cores: host.monitor.cores,
    usedCores: hundredths(forecast.used),
    promisedCores: hundredths(forecast.promised),
    spareCores: hundredths(room.spare),
  };
}

function guardStatus(state: State, { settings, monitor: { guard, memory } }: Host): GuardStatus | null {
  if (!settings.memory.guard) return null;
  return {
    isShort: guard.isShort,
    pauseBelowBytes: pauseBelowBytesOf(memory?.totalBytes ?? 0),
    paused: guard.paused.map(({ sighting: { label, owner, turnId, threadId, bytes }, pause }) => ({
      label,
      owner,
      turnId,
      threadId,
      bytes,
      pausedMs: state.time.nowMs - (pause?.sinceMs ?? 0),
    })),
    culprit: guard.culprit,
    acts: guard.acts,
  };
}

function hostStatus(state: State, host: Host): HostStatus {
  const { monitor, settings } = host;
  const silent = isSilent(state, host);
  const pressure = silent ? "unknown" : monitor.pressure;
  const next = nextOn(state, host);
  const memory = forecastOf(state, host, MEMORY);
  const largest = [...host.started]
    .sort((a, b) => memory.expectedOf(b) - memory.expectedOf(a))
    .slice(0, PROMISES_SHOWN);
  return {
    name: host.label,
    silent,
    leader: host.label === state.presence.localHost,
    running: host.holders.size,
    maxRunningTurns: settings.maxRunningTurns,
    runningTools: host.tools.holders.size,
    maxRunningTools: settings.maxRunningTools,
    paceByHostLoad: settings.paceByHostLoad,
    pressure,
    cpuBusy: !silent && monitor.cpuBusy,
    signals: silent ? [] : monitor.signals,
    memory: silent ? null : memoryStatus(state, host, next),
    cpu: silent ? null : cpuStatus(state, host, next),
    guard: silent ? null : guardStatus(state, host),
    promises: largest.map((turn) => turnForecast(state, host, turn)),
    next: next === undefined ? null : turnForecast(state, host, next),
    sessions: silent ? [] : sessionStatuses(state, host),
    unowned: silent ? null : monitor.unowned,
    leftovers: silent ? [] : monitor.leftovers.slice(0, LEFTOVERS_SHOWN),
    heaviest: pressure === "elevated" || pressure === "severe" ? heaviestOn(host) : [],
  };
}

/** The little that is asked for after every sample. A whole status costs far more. */
export function hostPressures(state: State): Pick<HostStatus, "name" | "pressure" | "signals">[] {
  return Array.from(state.hosts.values(), (host) =>
    isSilent(state, host)
      ? { name: host.label, pressure: "unknown", signals: [] }
      : { name: host.label, pressure: host.monitor.pressure, signals: host.monitor.signals },
  );
}

export function hostStatuses(state: State): HostStatus[] {
  return Array.from(state.hosts.values(), (host) => hostStatus(state, host)).sort((a, b) => (a.name < b.name ? -1 : 1));
}
