import type { HostSample, Progress } from "@turngate/contracts";
import { touch } from "../holders/timeouts.ts";
import type { Host, LiveTurn } from "../model.ts";
import { sessionOf } from "../sessions/registry.ts";
import type { Lesson, State } from "../state.ts";
import { forecastOf } from "./forecast.ts";
import { learn, profileNameOf, toolsOf } from "./profiles.ts";
import { CPU, RESOURCES, type Resource } from "./resources.ts";
import { Observed, type Series } from "./series.ts";

/** Less CPU than this, and less growth, is no sign of work. */
export const QUIET_CORES = 0.1;
export const QUIET_GROWTH = 1.02;
/** An agent that only reads a provider's reply is at work too, and uses far less. */
const IDLE_CORES = 0.02;

type Use = { memory: number; cpu?: number };

function observedOf({ monitor }: Host, turn: LiveTurn): Observed {
  const observed = monitor.observed.get(turn.id) ?? new Observed();
  monitor.observed.set(turn.id, observed);
  return observed;
}

const isMeasured = (state: State, turn: LiveTurn): boolean =>
  (turn.progress.process ?? sessionOf(state, turn)?.record.process) !== undefined;

const toolsRunBy = (turn: LiveTurn): LiveTurn[] => [...(turn.dependents ?? [])].filter(({ kind }) => kind === "tool");

/** The cores that work known to turngate has used since the last sample: measured, or else expected. */
export function explainedCores(state: State, host: Host, { trees = [] }: HostSample): number {
  const measured = new Map(trees.map(([id, , cores]) => [id, cores]));
  let cores = host.monitor.endedCores;
  for (const turn of host.started) cores += measured.get(turn.id) ?? forecastOf(state, host, CPU).of(turn).promised;
  return cores;
}

/** Takes in what each started turn's processes use. */
export function measure(state: State, host: Host, { trees = [], readings }: HostSample): void {
  // On a full CPU a job gets less than it wants. Taken at its word, it would make room for yet more.
  const isSaturated = (readings.cpu ?? 0) >= host.settings.pacing.cpuBusy.enter;
  const wanted = (cores: number): number => (isSaturated ? Math.max(cores, Math.min(1, 2 * cores)) : cores);
  const uses = new Map<LiveTurn, Use>();
  for (const [id, memory, cores] of trees) {
    const turn = state.turns.get(id);
    if (turn?.host !== host || !isMeasured(state, turn)) continue;
    uses.set(turn, { memory, cpu: cores && wanted(cores) });
    const observed = observedOf(host, turn);
    observed.cpuMs += (cores ?? 0) * (state.time.nowMs - (observed.sampledAtMs ?? turn.progress.startedAtMs ?? 0));
    observed.sampledAtMs = state.time.nowMs;
    if ((cores ?? 0) >= IDLE_CORES) touch(state, turn);
    const hasGrown = memory > observed.grownToBytes * QUIET_GROWTH;
    if (hasGrown) observed.grownToBytes = memory;
    if (hasGrown || (cores ?? 0) >= QUIET_CORES) observed.activeAtMs = state.time.nowMs;
  }
  for (const resource of RESOURCES) measureOwn(host, resource, uses);
  host.revision++;
  for (const resource of RESOURCES) measureTools(state, host, resource);
  host.revision++;
}

function measureOwn(host: Host, { name }: Resource, uses: Map<LiveTurn, Use>): void {
  // A parent cannot finish without room for its children. Judged by its own size, a burst of parents would leave none.
  const ofChildren = new Map<LiveTurn, number>();
  for (const [turn, use] of uses) {
    for (let child = turn; child.parent !== null && child.isBlockingChild; child = child.parent) {
      ofChildren.set(child.parent, (ofChildren.get(child.parent) ?? 0) + (use[name] ?? 0));
    }
  }
  for (const [turn, { [name]: amount }] of uses) {
    if (amount === undefined) continue;
    const series = observedOf(host, turn).own[name];
    // A tool that has named no process of its own is measured as part of its parent, who must not learn from that.
    if (toolsRunBy(turn).some((tool) => tool.isStarted && !uses.has(tool))) series.now = amount;
    else series.add(amount, amount + (ofChildren.get(turn) ?? 0));
  }
}

/** Time spent waiting for a tool is left out, or a queue of tools would make turns look light, and let in more. */
function measureTools(state: State, host: Host, resource: Resource): void {
  for (const turn of host.started) {
    const tools = toolsRunBy(turn);
    const started = tools.filter((tool) => tool.isStarted);
    if (turn.kind === "tool" || (tools.length > 0 && started.length === 0)) continue;
    const load = started.reduce((sum, tool) => sum + forecastOf(state, host, resource).expectedOf(tool), 0);
    observedOf(host, turn).tools[resource.name].add(load);
  }
}

/** What a turn has used in all its attempts, with the one that is being observed. */
export function totalsOf({ progress }: LiveTurn, { own, cpuMs }: Observed): Pick<Progress, "peakBytes" | "cpuMs"> {
  return {
    peakBytes: own.memory.count === 0 ? progress.peakBytes : Math.max(own.memory.peak, progress.peakBytes ?? 0),
    cpuMs: own.cpu.count === 0 ? progress.cpuMs : Math.round(cpuMs) + (progress.cpuMs ?? 0),
  };
}

/** Call as a started turn's attempt ends. One that did not complete may have stopped short, so it can only raise the forecast. */
export function closeMeasurement(state: State, turn: LiveTurn, isComplete: boolean): void {
  const { host } = turn;
  if (host === null) return;
  const observed = host.monitor.observed.get(turn.id);
  host.monitor.observed.delete(turn.id);
  if (isMeasured(state, turn))
    host.monitor.noteEnd(coresOf(state, host, turn, observed), turn.progress.startedAtMs ?? 0, state.time.nowMs);
  if (observed === undefined) return;
  host.revision++;
  Object.assign(turn.progress, totalsOf(turn, observed));
  const name = profileNameOf(turn);
  // An agent's shell command teaches its profile whether or not it had a tool.
  if (name === undefined || (turn.kind === "tool" && turn.progress.heldBySession)) return;
  const lessonOf = (size: number, { mean }: Series): Lesson => [size, state.time.nowMs, Number(mean.toPrecision(4))];
  for (const resource of RESOURCES) {
    const { entry } = resource;
    const [own, tools] = [observed.own[resource.name], observed.tools[resource.name]];
    const size = resource.sizeOf(own);
    if (own.count > 0 && (isComplete || size > forecastOf(state, host, resource).expectedOf(turn))) {
      learn(state, entry, name, lessonOf(size, own));
    }
    const runsTools = tools.peak > 0 || (isComplete && tools.count > 0 && state.profiles.has(entry + toolsOf(name)));
    if (runsTools) learn(state, entry, toolsOf(name), lessonOf(tools.peak, tools));
  }
}

function coresOf(state: State, host: Host, turn: LiveTurn, observed: Observed | undefined): number {
  return observed?.own.cpu.count ? observed.own.cpu.now : forecastOf(state, host, CPU).expectedOf(turn);
}

/** A tool that has been quiet for a ramp, such as a dev server, will not end by itself. */
export function hasSettled({ id, kind, host, progress }: LiveTurn): boolean {
  if (kind !== "tool" || host === null) return false;
  const activeAtMs = Math.max(progress.startedAtMs ?? 0, host.monitor.observed.get(id)?.activeAtMs ?? 0);
  return host.monitor.reportedAtMs > activeAtMs + host.settings.memory.rampMs;
}

/** Whether any tool on the host will end by itself. */
export function isToolAtWork({ started }: Host): boolean {
  return [...started].some((turn) => turn.kind === "tool" && !turn.waitsForOthers && !hasSettled(turn));
}
