import type { Expectation } from "@turngate/contracts";
import type { Host, LiveTurn } from "../state/model.ts";
import type { Observed, Series } from "../state/series.ts";
import type { State, UsageSample } from "../state/state.ts";
import { commandsOf, learnedNameOf } from "./profiles.ts";
import { caughtByGuard, meanOf, NO_RISK, type Risk, reserveFor, summarize, together } from "./reserve.ts";
import { promptFloorOf, type Resource } from "./resources.ts";

/** What is expected of one turn. */
interface Outlook {
  expected: number;
  basis: Expectation["basis"];
  risk: Risk;
}

/** What a host has left for a turn or a tool, and what it keeps back. */
interface Room {
  available: number;
  floor: number;
  promised: number;
  reserve: number;
  forTools: number;
  spare: number;
}

/** An unknown tool is judged by what it has shown after this long, and is expected to reach twice that. */
const FIRST_SECONDS_MS = 3000;

/** What an attempt teaches of one resource. */
export function sampleOf(resource: Resource, { own, whole, baseBytes = 0 }: Observed, atMs: number): UsageSample {
  const series = own[resource.name];
  const sample: UsageSample = [resource.sizeOf(series), atMs, Number(series.mean.toPrecision(4))];
  if (resource.name === "memory" && whole.peak - baseBytes > series.peak) sample[3] = whole.peak - baseBytes;
  return sample;
}

/** What one host's started turns and tools will take of one resource. It is worked out anew after each change. */
class Forecast {
  used = 0;
  promised = 0;
  promisedToPrompts = 0;
  /** The started turn that takes most, or is about to. */
  largest: { turn: LiveTurn; amount: number } | undefined;
  private risk = NO_RISK;
  private excessInUse = 0;
  /** What the tools of the started turns take on average, and what they take now. */
  private toolLoad = 0;
  private takenByTools = 0;
  /** What started turns teach before they end, by profile. */
  private readonly early = new Map<string, UsageSample[]>();
  private readonly learned = new Map<string, Outlook | undefined>();
  private readonly toolLoads = new Map<string, number>();
  private readonly state: State;
  private readonly host: Host;
  private readonly resource: Resource;

  constructor(state: State, host: Host, resource: Resource, started: Iterable<LiveTurn>) {
    this.state = state;
    this.host = host;
    this.resource = resource;
    this.hearStartedTurns(started);
    for (const turn of started) {
      const { expected, used, promised } = this.of(turn);
      const { risk, basis } = this.outlookOf(turn);
      this.used += used ?? 0;
      this.promised += promised;
      this.risk = together(this.risk, risk);
      const observed = resource.name === "memory" ? host.monitor.observed.get(turn.id) : undefined;
      const commandBytes = observed?.whole.count ? observed.whole.now - (observed.baseBytes ?? 0) - (used ?? 0) : 0;
      if (basis === "learned") this.excessInUse += Math.max(0, (used ?? 0) + commandBytes - expected);
      this.takenByTools += turn.kind === "tool" && turn.parent !== null ? expected : commandBytes;
      this.noteSize(turn, Math.max(used ?? 0, expected) + commandBytes);
      if (turn.isPrompt) this.promisedToPrompts += promised;
      this.toolLoad += this.toolLoadOf(turn);
    }
  }

  expectedOf(turn: LiveTurn): number {
    return this.outlookOf(turn).expected;
  }

  of(turn: LiveTurn): Expectation {
    const { expected, basis } = this.outlookOf(turn);
    const used = this.seriesOf(turn)?.now ?? null;
    if (!turn.isStarted) return { expected, basis, used, promised: 0 };
    // What has not been measured by the end of its ramp is taken to show in the host's own figures.
    const isUnseen = used === null && !this.isPastRamp(turn, this.host.settings.memory.rampMs);
    if (used === null) return { expected, basis, used, promised: isUnseen ? expected : 0 };
    const left = expected - used;
    return { expected, basis, used, promised: Math.max(0, basis === "learned" ? this.lessChildren(turn, left) : left) };
  }

  /** The room as it would be with this turn's risk and tools added. `undefined` where the resource cannot be read. */
  roomFor(turn?: LiveTurn): Room | undefined {
    const { host, resource } = this;
    const supply = resource.supply(host, this.used);
    if (supply === undefined) return undefined;
    // A person's prompt leaves no room for what may never come.
    if (turn?.isPrompt) {
      const [floor, promised] = [Math.min(supply.floor, promptFloorOf(host)), this.promisedToPrompts];
      return { ...supply, floor, promised, reserve: 0, forTools: 0, spare: supply.available - promised - floor };
    }
    // On an empty host there is nobody to protect, and no wait would make more room.
    const newcomer = host.started.size > 0 ? turn : undefined;
    const risk = newcomer ? together(this.risk, this.outlookOf(newcomer).risk) : this.risk;
    const freed = host.settings.memory.guard ? caughtByGuard(this.used, host.started.size) : 0;
    const wanted = reserveFor(risk, supply.available + this.used, freed) * resource.caution(host.settings);
    const reserve = Math.max(0, Math.round(wanted - this.excessInUse));
    const toolLoad = this.toolLoad + (newcomer ? this.toolLoadOf(newcomer) : 0);
    const forTools = turn?.kind === "tool" ? 0 : Math.max(0, toolLoad - this.takenByTools);
    const spare = supply.available - this.promised - Math.max(supply.floor, reserve) - forTools;
    return { ...supply, promised: this.promised, reserve, forTools, spare };
  }

  private noteSize(turn: LiveTurn, amount: number): void {
    const lead = amount - (this.largest?.amount ?? 0);
    if (lead > 0 || (lead === 0 && turn.seq < (this.largest?.turn.seq ?? 0))) this.largest = { turn, amount };
  }

  private seriesOf(turn: LiveTurn): Series | undefined {
    const series = this.host.monitor.observed.get(turn.id)?.own[this.resource.name];
    return series?.count ? series : undefined;
  }

  private isPastRamp({ progress }: LiveTurn, rampMs: number): boolean {
    return this.host.monitor.sampledAtMs > (progress.startedAtMs ?? 0) + rampMs;
  }

  /** The first turns to end are the small ones, so those still running teach too: once past the ramp, or already large. */
  private hearStartedTurns(started: Iterable<LiveTurn>): void {
    const { host, resource } = this;
    const heard: [string, UsageSample][] = [];
    for (const turn of started) {
      const [name, observed] = [learnedNameOf(turn), host.monitor.observed.get(turn.id)];
      if (name === undefined || observed === undefined) continue;
      const [own, tools] = [observed.own[resource.name], observed.commands];
      const size = resource.sizeOf(own);
      const isTelling = this.isPastRamp(turn, resource.rampMs(host.settings)) || size > this.expectedOf(turn);
      const isDeclared = resource.declared(turn.spec, host) !== undefined;
      if (own.count > 0 && isTelling && !isDeclared) heard.push([name, sampleOf(resource, observed, 0)]);
      if (resource.name === "memory" && (tools.peak > 0 || this.isPastRamp(turn, host.settings.memory.rampMs))) {
        heard.push([commandsOf(name), [tools.peak, 0, tools.mean]]);
      }
    }
    for (const [name, sample] of heard) {
      const samples = this.early.get(name) ?? [];
      samples.push(sample);
      this.early.set(name, samples);
    }
    this.learned.clear();
  }

  private samplesOf(name: string): UsageSample[] {
    return [...(this.state.profiles.get(this.resource.entry + name) ?? []), ...(this.early.get(name) ?? [])];
  }

  private outlookOf(turn: LiveTurn): Outlook {
    const { host, resource } = this;
    const declared = resource.declared(turn.spec, host);
    if (declared !== undefined) return { expected: declared, basis: "declared", risk: NO_RISK };
    const name = learnedNameOf(turn);
    const learned = name === undefined ? undefined : this.learnedOf(name, turn);
    if (learned !== undefined) return learned;
    // With no profile to teach, a turn that is past its ramp goes by what it has shown itself.
    const own =
      name === undefined && this.isPastRamp(turn, resource.rampMs(host.settings)) ? this.seriesOf(turn) : undefined;
    if (own !== undefined) return { expected: resource.sizeOf(own), basis: "learned", risk: NO_RISK };
    const shown = turn.kind === "tool" && this.isPastRamp(turn, FIRST_SECONDS_MS) ? this.seriesOf(turn) : undefined;
    const expected = Math.min(resource.unknown(turn, host), shown ? 2 * resource.sizeOf(shown) : Infinity);
    return { expected, basis: "default", risk: NO_RISK };
  }

  private learnedOf(name: string, turn: LiveTurn): Outlook | undefined {
    if (!this.learned.has(name)) {
      const { state, host, resource } = this;
      const samples = this.samplesOf(name);
      // Until one of its turns has been seen to the end, a profile may yet take the default. So a host fills by steps.
      const [ended, unknown] = [state.profiles.get(resource.entry + name)?.length ?? 0, resource.unknown(turn, host)];
      const summary =
        samples.length === 0
          ? undefined
          : summarize(samples, resource.headroom, ended ? 0 : unknown, host.settings.memory.guard);
      this.learned.set(name, summary && { expected: summary.usual, basis: "learned", risk: summary.risk });
    }
    return this.learned.get(name);
  }

  private toolLoadOf(turn: LiveTurn): number {
    const name = turn.kind === "tool" || this.resource.name === "cpu" ? undefined : learnedNameOf(turn);
    if (name === undefined) return 0;
    if (!this.toolLoads.has(name)) {
      const means = this.samplesOf(commandsOf(name)).map(([, , mean]) => mean);
      // In whole bytes, or the sum would depend on the order of the turns, which a restart changes.
      this.toolLoads.set(name, means.length === 0 ? 0 : Math.round(meanOf(means)));
    }
    return this.toolLoads.get(name) as number;
  }

  /** A learned size includes the turn's blocking children, so the room that they ask for themselves is not kept twice. */
  private lessChildren(turn: LiveTurn, amount: number): number {
    let left = amount;
    for (const child of turn.blockingChildren > 0 ? (turn.dependents ?? []) : []) {
      if (left <= 0) break;
      if (child.isBlockingChild && (child.host ?? this.host) === this.host) left -= this.expectedOf(child);
    }
    return left;
  }
}

const latest = new WeakMap<Host, { revision: number; byResource: Map<Resource, Forecast> }>();

export function forecastOf(state: State, host: Host, resource: Resource): Forecast {
  const kept = latest.get(host);
  const byResource = kept?.revision === host.revision ? kept.byResource : new Map<Resource, Forecast>();
  const forecast = byResource.get(resource) ?? new Forecast(state, host, resource, host.started);
  latest.set(host, { revision: host.revision, byResource: byResource.set(resource, forecast) });
  return forecast;
}

/** What the ended runs say to expect of a turn. It leaves out the started turns, so its cost does not grow with them. */
export function expectedByHistory(state: State, host: Host, resource: Resource, turn: LiveTurn): number {
  return new Forecast(state, host, resource, []).expectedOf(turn);
}
