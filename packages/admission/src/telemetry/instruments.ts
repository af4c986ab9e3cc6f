import type { Attributes, Counter, Histogram, Meter, Observable } from "@opentelemetry/api";

const TURN_SECONDS = [0.005, 0.025, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 120, 300, 600, 1800, 3600];
const COMMIT_SECONDS = [0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 5];

const COUNTERS = {
  "turngate.turn.starts": ["{turn}", "Starts, one for each attempt"],
  "turngate.turn.outcomes": ["{turn}", "Ended turns"],
  "turngate.turn.bypasses": ["{turn}", "Starts that skipped the limits through Start now"],
  "turngate.turn.backoffs": ["{turn}", "Started turns sent back to wait by their holder"],
  "turngate.gateway.rate_limits": ["{response}", "Attempts that a provider refused, with a 429 or an overload"],
  "turngate.tokens.input": ["{token}", "Input tokens, cached or not"],
  "turngate.tokens.cached_input": ["{token}", "The input tokens that were read from a provider's cache"],
  "turngate.tokens.cache_write": ["{token}", "The input tokens that were written to a provider's cache"],
  "turngate.tokens.output": ["{token}", "Output tokens"],
  "turngate.guard.acts": [
    "{act}",
    "Commands that the guard paused, resumed or ended, and agents or helpers that it killed",
  ],
  "turngate.pump.passes": ["{pass}", "Runs of the step that starts waiting turns"],
  "turngate.commit.failures": ["{failure}", "Batches that could not be stored or read"],
} as const;

const HISTOGRAMS = {
  "turngate.wait.duration": [TURN_SECONDS, "Time waited before a start"],
  "turngate.run.duration": [TURN_SECONDS, "Time from a start to the end of that attempt"],
  "turngate.commit.duration": [COMMIT_SECONDS, "Time that one commit took"],
} as const;

const GAUGES = {
  "turngate.queue.depth": ["{turn}", "Waiting turns"],
  "turngate.turn.running": ["{turn}", "Running turns"],
  "turngate.turn.suspended": ["{turn}", "Started turns that have lent their slots"],
  "turngate.tenant.waiting": ["{turn}", "Waiting turns that count against a tenant's maxWaiting"],
  "turngate.quota.usage": ["{turn}", "Slots of a quota in use"],
  "turngate.quota.limit": ["", "The value of one of a quota's limits"],
  "turngate.quota.available": ["", "What is left of that limit's allowance"],
  "turngate.budget.limit": ["", "A budget's tokens or cost for each period"],
  "turngate.budget.spent": ["", "What of a budget has been spent in this period"],
  "turngate.host.pressure": ["", "1 for the host's level of pressure, 0 for the others"],
  "turngate.host.signal": ["", "The last reading of a sensor"],
  "turngate.host.memory.available": ["By", "Memory available"],
  "turngate.host.memory.promised": ["By", "Memory that started turns are still expected to take"],
  "turngate.host.memory.reserve": ["By", "Memory kept for unusual peaks"],
  "turngate.host.memory.tool_room": ["By", "Memory kept from new turns for the tools of started ones"],
  "turngate.host.cpu.used": ["{cpu}", "Cores that measured turns and tools use"],
  "turngate.host.cpu.promised": ["{cpu}", "Cores that started turns and tools are still expected to take"],
  "turngate.host.tools.running": ["{tool}", "Tools that count against maxRunningTools"],
  "turngate.guard.paused": ["{command}", "Commands that the guard keeps paused"],
  "turngate.guard.short": ["", "1 while the guard finds memory short, else 0"],
  "turngate.event_loop.delay": ["s", "How late the event loop has recently been"],
} as const;

export type CounterName = keyof typeof COUNTERS;
export type HistogramName = keyof typeof HISTOGRAMS;
export type GaugeName = keyof typeof GAUGES;

export interface Reading {
  name: GaugeName;
  value: number;
  attributes: Attributes;
}

export interface Instruments {
  counters: Record<CounterName, Counter>;
  histograms: Record<HistogramName, Histogram>;
  /** Stops the meter from asking for gauges. */
  release(): void;
}

function mapTable<Name extends string, Row, Made>(
  table: Record<Name, Row>,
  make: (name: string, row: Row) => Made,
): Record<Name, Made> {
  const entries = Object.entries<Row>(table).map(([name, row]) => [name, make(name, row)]);
  return Object.fromEntries(entries);
}

/** The numbers of the gates that report to each meter. */
const gatesOf = new WeakMap<Meter, Set<number>>();

export function instrumentsOf(meter: Meter, read: () => Promise<Reading[]>): Instruments {
  const gates = gatesOf.get(meter) ?? new Set();
  let number = 1;
  while (gates.has(number)) number++;
  gatesOf.set(meter, gates.add(number));
  // Two gates' readings with the same attributes would overwrite each other.
  const own = number === 1 ? {} : { "turngate.gate": number };
  const gauges = mapTable(GAUGES, (name, [unit, description]) =>
    meter.createObservableGauge(name, { unit, description }),
  );
  const observables: Observable[] = Object.values(gauges);
  const observe: Parameters<Meter["addBatchObservableCallback"]>[0] = async (result) => {
    for (const { name, value, attributes } of await read())
      result.observe(gauges[name], value, { ...attributes, ...own });
  };
  meter.addBatchObservableCallback(observe, observables);
  return {
    counters: mapTable(COUNTERS, (name, [unit, description]) => meter.createCounter(name, { unit, description })),
    histograms: mapTable(HISTOGRAMS, (name, [explicitBucketBoundaries, description]) =>
      meter.createHistogram(name, { unit: "s", description, advice: { explicitBucketBoundaries } }),
    ),
    release(): void {
      gates.delete(number);
      meter.removeBatchObservableCallback(observe, observables);
    },
  };
}
