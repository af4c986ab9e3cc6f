import { diag, type Span } from "@opentelemetry/api";
import type { Pressure, Settings, TurngateError } from "@turngate/contracts";
import type { Scheduler, Step } from "@turngate/scheduler";
import type { Batch } from "../loop/batch.ts";
import type { Inbox } from "../loop/inbox.ts";
import { Attempts } from "./attempts.ts";
import { EventLoopDelay } from "./event-loop.ts";
import { Gauges } from "./gauges.ts";
import type { Reading } from "./instruments.ts";
import { Labels } from "./labels.ts";
import { Sinks, type TelemetryOptions } from "./sinks.ts";

/** A stalled disk must not take the other metrics down with the gauges. */
const READ_TIMEOUT_MS = 2000;

/** Nested values are only named, since an upstream's address may hold a key. */
function differences(before: Settings, after: Settings): Record<string, unknown> {
  const changed = Object.entries(after).filter(
    ([name, value]) => JSON.stringify(value) !== JSON.stringify(before[name as keyof Settings]),
  );
  return Object.fromEntries(changed.map(([name, value]) => [name, value instanceof Object ? "changed" : value]));
}

/** Metrics, spans and logs of what has been committed. With nobody listening it does no work for any turn. */
export class Telemetry {
  private readonly labels = new Labels();
  private readonly gauges = new Gauges(this.labels);
  private pressures = new Map<string, Pressure>();
  private readonly sinks: Sinks;
  private readonly attempts: Attempts;
  private readonly inbox: Inbox;
  private eventLoop: EventLoopDelay | undefined;
  private followed: Scheduler | undefined;
  private settings: Settings | undefined;
  private passes = 0;
  private isFailing = false;

  constructor(options: TelemetryOptions, inbox: Inbox) {
    this.inbox = inbox;
    this.sinks = new Sinks(options, () => this.read());
    this.attempts = new Attempts(this.sinks, this.labels);
  }

  /** Call before a batch changes anything. The loop's heartbeat finds a new SDK within a second. */
  begin({ scheduler, time }: Batch): void {
    this.guarded(() => this.sinks.refresh());
    if (this.sinks.hasMeters) this.eventLoop ??= new EventLoopDelay();
    const followed = this.sinks.hasAny ? scheduler : undefined;
    if (followed === this.followed) return;
    this.followed = followed;
    this.passes = scheduler.passes;
    this.settings ??= scheduler.settings;
    this.guarded(() => (followed ? this.attempts.adopt(scheduler, time.wallMs) : this.attempts.clear(time.wallMs)));
  }

  /** `commitMs` is absent if the batch had nothing to store. */
  committed({ changed, guardActs }: Step, { scheduler, time, isSampled }: Batch, commitMs: number | undefined): void {
    if (this.followed === undefined) return;
    const { sinks } = this;
    this.guarded(() => {
      if (commitMs !== undefined) {
        sinks.time("turngate.commit.duration", commitMs);
        if (this.isFailing) sinks.log("info", "storage.recovered");
        this.isFailing = false;
      }
      if (scheduler.passes > this.passes) sinks.count("turngate.pump.passes", {}, scheduler.passes - this.passes);
      this.passes = scheduler.passes;
      this.noteSettings(scheduler.settings);
      if (isSampled) this.notePressure(scheduler);
      for (const act of guardActs) this.noteGuardAct(act);
      for (const turn of changed) this.attempts.note(turn, time);
    });
  }

  /** An outage is logged once, however often the loop tries again. */
  failed({ code, message }: TurngateError): void {
    if (code !== "storage_failed") {
      this.sinks.log("error", "batch.failed", { code, message });
      return;
    }
    this.sinks.count("turngate.commit.failures");
    if (!this.isFailing) this.sinks.log("error", "storage.failed", { message });
    this.isFailing = true;
  }

  /** Counted when the attempt's end is committed. */
  backedOff(id: string): void {
    const attempt = this.attempts.open.get(id);
    if (attempt !== undefined) attempt.hasBackedOff = true;
  }

  spanOf(turnId: string): Span | undefined {
    return this.attempts.open.get(turnId)?.span;
  }

  close(wallMs: number): void {
    this.guarded(() => this.attempts.clear(wallMs));
    this.sinks.release();
    this.eventLoop?.close();
  }

  /** Gauges are read in the loop like any other reply, so they never show what is not yet committed. */
  private read(): Promise<Reading[]> {
    return new Promise((resolve) => {
      const answer = (readings: Reading[]): void => {
        clearTimeout(timer);
        resolve(readings.concat(this.eventLoop?.read() ?? []));
      };
      const timer = setTimeout(answer, READ_TIMEOUT_MS, []);
      this.inbox
        .read(({ scheduler }) => this.gauges.read(scheduler, this.attempts.open.values()))
        .then(answer, () => answer([]));
    });
  }

  private noteSettings(settings: Settings): void {
    if (settings === this.settings) return;
    const changes = differences(this.settings ?? settings, settings);
    this.settings = settings;
    if (Object.keys(changes).length > 0) this.sinks.log("info", "settings.changed", { changes });
  }

  /** Not the label or the message, which may hold a command line. */
  private noteGuardAct(entry: Step["guardActs"][number]): void {
    const { act, host, turnId, threadId, pid, bytes, availableBytes, cause } = entry;
    this.sinks.count("turngate.guard.acts", { "turngate.host": host, "turngate.guard.act": act });
    const fields = {
      host,
      id: turnId ?? undefined,
      threadId: threadId ?? undefined,
      pid,
      bytes,
      availableBytes,
      cause,
    };
    this.sinks.log(act === "resumed" ? "info" : "warn", `guard.${act}`, fields);
    this.attempts.noteGuardAct(entry);
  }

  private notePressure(scheduler: Scheduler): void {
    const before = this.pressures;
    const hosts = scheduler.hostPressures();
    this.pressures = new Map(hosts.map(({ name, pressure }) => [name, pressure]));
    for (const { name: host, pressure: to, signals } of hosts) {
      const from = before.get(host) ?? "calm";
      if (from === to) continue;
      const raised = signals.filter(({ level }) => level !== "calm");
      this.sinks.log(to === "calm" ? "info" : "warn", "pressure.changed", { host, from, to, signals: raised });
    }
  }

  /** An SDK's processors are other people's code, and must not fail a batch that has been committed. */
  private guarded(record: () => void): void {
    try {
      record();
    } catch (error) {
      diag.error("turngate could not record its telemetry", error);
    }
  }
}
