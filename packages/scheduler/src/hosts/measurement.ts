import type { HostSample, Progress } from "@turngate/contracts";
import { touch } from "../clocks/timeouts.ts";
import type { Host, LiveTurn } from "../state/model.ts";
import { Observed } from "../state/series.ts";
import { sessionOf } from "../state/session-registry.ts";
import { ENTRY, type State } from "../state/state.ts";
import { expectedByHistory, forecastOf, sampleOf } from "./forecast.ts";
import { commandsOf, learn, learnedNameOf } from "./profiles.ts";
import { CPU, isResident, MEMORY, RESOURCES, type Resource } from "./resources.ts";
import { measuredWeight, TOO_SOON_TO_SAMPLE_MS } from "./weights.ts";

/** An agent that only reads a provider's reply is at work too, and uses very little. */
const IDLE_CORES = 0.02;

/** What a turn's processes use. `commandBytes` is that of its commands that are no tools, and is no part of `memory`. */
export interface Use {
  memory: number;
  cpu?: number;
  commandBytes?: number;
}

function observedOf({ monitor }: Host, turn: LiveTurn): Observed {
  const observed = monitor.observed.get(turn.id) ?? new Observed(turn.progress.startedAtMs ?? 0);
  monitor.observed.set(turn.id, observed);
  return observed;
}

const isMeasured = (state: State, turn: LiveTurn): boolean =>
  (turn.progress.process ?? sessionOf(state, turn)?.record.process) !== undefined;

const toolsRunBy = (turn: LiveTurn): LiveTurn[] => [...(turn.dependents ?? [])].filter(({ kind }) => kind === "tool");

/** The cores that work known to turngate has used since the last sample: measured, or else expected. */
export function explainedCores(state: State, host: Host, uses: Map<LiveTurn, Use>): number {
  let cores = host.monitor.endedCores;
  for (const turn of host.started) cores += uses.get(turn)?.cpu ?? forecastOf(state, host, CPU).of(turn).promised;
  return cores;
}

/** Takes in what each started turn's processes use. */
export function measure(state: State, host: Host, measured: Map<LiveTurn, Use>, { readings }: HostSample): void {
  const { nowMs } = state.time;
  // On a full CPU a job gets less than it wants. Taken at its word, it would make room for yet more.
  const isSaturated = (readings.cpu ?? 0) >= host.settings.pacing.cpuBusy.enter;
  const wanted = (cores: number): number => (isSaturated ? Math.max(cores, Math.min(1, 2 * cores)) : cores);
  const uses = new Map<LiveTurn, Use>();
  for (const [turn, { memory, cpu, commandBytes = 0 }] of measured) {
    const observed = observedOf(host, turn);
    if (isResident(turn)) observed.baseBytes = Math.min(observed.baseBytes ?? memory, memory);
    uses.set(turn, { memory: memory - (observed.baseBytes ?? 0), cpu: cpu && wanted(cpu), commandBytes });
    observed.cpuMs += (cpu ?? 0) * (nowMs - (observed.sampledAtMs ?? turn.progress.startedAtMs ?? 0));
    observed.sampledAtMs = nowMs;
    if ((cpu ?? 0) >= IDLE_CORES) touch(state, turn);
    observed.activity.note(nowMs, memory + commandBytes, cpu ?? 0);
  }
  for (const resource of RESOURCES) measureOwn(host, resource, uses);
  host.revision++;
  measureCommands(state, host, uses);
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
  for (const [turn, { [name]: amount, commandBytes = 0 }] of uses) {
    if (amount === undefined) continue;
    const { own, whole, baseBytes = 0 } = observedOf(host, turn);
    // A tool that has named no process of its own is measured as part of its parent, who must not learn from that.
    const isMixed = toolsRunBy(turn).some((tool) => tool.isStarted && !uses.has(tool));
    for (const [series, now] of name === "cpu"
      ? [[own.cpu, amount] as const]
      : ([
          [own.memory, amount],
          [whole, baseBytes + amount + commandBytes],
        ] as const)) {
      if (isMixed) series.now = now;
      else series.add(now, now + (ofChildren.get(turn) ?? 0));
    }
  }
}

/** Time spent waiting for a tool is left out, or a queue of tools would make turns look light, and let in more. */
function measureCommands(state: State, host: Host, uses: Map<LiveTurn, Use>): void {
  for (const turn of host.started) {
    const tools = toolsRunBy(turn);
    const started = tools.filter((tool) => tool.isStarted);
    if (turn.kind === "tool" || (tools.length > 0 && started.length === 0)) continue;
    const load = started.reduce((sum, tool) => sum + forecastOf(state, host, MEMORY).expectedOf(tool), 0);
    const isMixed = started.some((tool) => !uses.has(tool));
    observedOf(host, turn).commands.add(load + (isMixed ? 0 : (uses.get(turn)?.commandBytes ?? 0)));
  }
}

/** What a turn has used in all its attempts, with the one that is being observed. */
export function totalsOf(
  { progress }: LiveTurn,
  { own, whole, cpuMs }: Observed,
): Pick<Progress, "peakBytes" | "cpuMs"> {
  return {
    peakBytes: whole.count === 0 ? progress.peakBytes : Math.max(whole.peak, progress.peakBytes ?? 0),
    cpuMs: own.cpu.count === 0 ? progress.cpuMs : Math.round(cpuMs) + (progress.cpuMs ?? 0),
  };
}

/** Call as a started turn's attempt ends. One that did not complete may have stopped short, so it can only raise the forecast. */
export function closeMeasurement(state: State, turn: LiveTurn, isComplete: boolean): void {
  const { host, progress, kind } = turn;
  if (host === null) return;
  const { nowMs } = state.time;
  const observed = host.monitor.observed.get(turn.id);
  host.monitor.observed.delete(turn.id);
  if (isMeasured(state, turn))
    host.monitor.noteEnd(coresOf(state, host, turn, observed), progress.startedAtMs ?? 0, nowMs);
  if (observed !== undefined) {
    host.revision++;
    Object.assign(progress, totalsOf(turn, observed));
  }
  const name = learnedNameOf(turn);
  // An agent's shell command teaches its profile whether or not it had a tool.
  if (name === undefined || (kind === "tool" && progress.heldBySession)) return;
  if (observed?.own.memory.count) return learnFrom(state, host, turn, name, observed, isComplete);
  if (observed?.commands.peak)
    learn(state, ENTRY.profile, commandsOf(name), [observed.commands.peak, nowMs, observed.commands.mean]);
  const wasTooShort =
    kind === "tool" &&
    isComplete &&
    isMeasured(state, turn) &&
    nowMs - (progress.startedAtMs ?? 0) <= TOO_SOON_TO_SAMPLE_MS;
  for (const entry of wasTooShort ? [ENTRY.profile, ENTRY.cpuProfile, ENTRY.cpuTime] : [])
    learn(state, entry, name, [0, nowMs, 0]);
}

function learnFrom(
  state: State,
  host: Host,
  turn: LiveTurn,
  name: string,
  observed: Observed,
  isComplete: boolean,
): void {
  const { nowMs } = state.time;
  for (const resource of RESOURCES) {
    const sample = sampleOf(resource, observed, nowMs);
    const isTelling =
      isComplete ||
      sample[0] > expectedByHistory(state, host, resource, turn) ||
      turn.progress.stopReason?.code === "out_of_memory";
    if (observed.own[resource.name].count > 0 && isTelling) learn(state, resource.entry, name, sample);
  }
  const { commands, cpuMs } = observed;
  if (turn.kind === "tool" && isComplete) learn(state, ENTRY.cpuTime, name, [Math.round(cpuMs), nowMs, 0]);
  const runsCommands =
    commands.peak > 0 || (isComplete && commands.count > 0 && state.profiles.has(ENTRY.profile + commandsOf(name)));
  if (runsCommands) learn(state, ENTRY.profile, commandsOf(name), [commands.peak, nowMs, Math.floor(commands.mean)]);
}

function coresOf(state: State, host: Host, turn: LiveTurn, observed: Observed | undefined): number {
  return observed?.own.cpu.count ? observed.own.cpu.now : expectedByHistory(state, host, CPU, turn);
}

/** A tool that has been quiet for a ramp, such as a dev server, will not end by itself. */
export function hasSettled({ id, kind, host, progress }: LiveTurn): boolean {
  if (kind !== "tool" || host === null) return false;
  const activeAtMs = host.monitor.observed.get(id)?.activity.atMs ?? progress.startedAtMs ?? 0;
  return host.monitor.reportedAtMs > activeAtMs + host.settings.memory.rampMs;
}

/** A tool that was measured as small and short, and declares no size. It waits for no guess at what others will take. */
export function isLightTool(state: State, { kind, spec }: LiveTurn): boolean {
  const isDeclared = spec.memoryBytes !== undefined || spec.cpuCores !== undefined;
  return (
    kind === "tool" && !isDeclared && spec.profile !== undefined && measuredWeight(state, spec.profile) === "light"
  );
}

/** Whether any tool on the host will end by itself, and free room worth waiting for. */
export function isToolAtWork(state: State, { started }: Host): boolean {
  return [...started].some(
    (turn) => turn.kind === "tool" && !turn.waitsForOthers && !hasSettled(turn) && !isLightTool(state, turn),
  );
}
