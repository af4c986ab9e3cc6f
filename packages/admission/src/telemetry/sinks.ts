import {
  type Attributes,
  createNoopMeter,
  type MeterProvider,
  metrics,
  ProxyTracer,
  type Tracer,
  trace,
} from "@opentelemetry/api";
import type { LogEntry } from "@turngate/contracts";
import { type CounterName, type HistogramName, type Instruments, instrumentsOf, type Reading } from "./instruments.ts";

const SCOPE = "turngate";

export interface TelemetryOptions {
  log?: (entry: LogEntry) => void;
  /** Gets the metrics as well as the global provider does. */
  meterProvider?: MeterProvider;
}

/** Where telemetry goes just now. */
export class Sinks {
  tracer: Tracer | undefined;
  private globalProvider: MeterProvider | undefined;
  private meters: Instruments[] = [];
  private readonly options: TelemetryOptions;
  private readonly read: () => Promise<Reading[]>;

  constructor(options: TelemetryOptions, read: () => Promise<Reading[]>) {
    this.options = options;
    this.read = read;
  }

  get hasMeters(): boolean {
    return this.meters.length > 0;
  }

  get hasAny(): boolean {
    return this.hasMeters || this.tracer !== undefined || this.options.log !== undefined;
  }

  /** The API does not pass earlier instruments on to an SDK that is registered later, so they are made again. */
  refresh(): void {
    const tracer = trace.getTracer(SCOPE);
    this.tracer = tracer instanceof ProxyTracer ? undefined : tracer;
    const provider = metrics.getMeterProvider();
    if (provider === this.globalProvider) return;
    this.globalProvider = provider;
    this.release();
    for (const meter of [provider.getMeter(SCOPE), this.options.meterProvider?.getMeter(SCOPE)]) {
      if (meter !== undefined && meter !== createNoopMeter()) this.meters.push(instrumentsOf(meter, this.read));
    }
  }

  count(name: CounterName, attributes?: Attributes, amount: number = 1): void {
    for (const { counters } of this.meters) counters[name].add(amount, attributes);
  }

  time(name: HistogramName, ms: number, attributes?: Attributes): void {
    for (const { histograms } of this.meters) histograms[name].record(Math.max(0, ms) / 1000, attributes);
  }

  log(level: LogEntry["level"], event: string, fields?: object): void {
    try {
      const returned: unknown = this.options.log?.({ time: new Date().toISOString(), level, event, ...fields });
      if (returned instanceof Promise) returned.catch(() => undefined);
    } catch {
      // A broken logger has nowhere to be reported, and must not stop the queue.
    }
  }

  release(): void {
    for (const instruments of this.meters.splice(0)) instruments.release();
  }
}
