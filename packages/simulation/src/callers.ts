import {
  DEFAULT_LEASE_MS,
  type HostSample,
  type ProcessIdentity,
  type StoredSpec,
  TurngateError,
} from "@turngate/contracts";
import type { LiveTurn, TurnCommandBody, TurnCommandName } from "@turngate/scheduler";
import type { Instance } from "./model/holders.ts";
import { type Row, startedOn } from "./model/rows.ts";
import { sense, TOTAL_BYTES, workAfter } from "./model/sensing.ts";
import type { Host } from "./model/world.ts";
import {
  type Fate,
  HERE,
  MAX_ATTEMPTS,
  nth,
  type Reading,
  type Scenario,
  SERVER,
  Violation,
  WORKER,
} from "./scenario.ts";
import type { Service } from "./service.ts";

/** Live holders renew as late as they may. */
const renewalMs = ({ leaseMs = DEFAULT_LEASE_MS }: Pick<StoredSpec, "leaseMs">): number => leaseMs - 1;

/** Holders, workers and hosts: what they do unasked as time passes, and the calls that the model must hear of. */
export class Callers {
  readonly service: Service;
  readonly hasLeases: boolean;
  /** The last reading of each host, and the hosts that have stopped reporting. */
  readonly readings: Map<string, Reading>;
  readonly downHosts = new Set<string>();
  serial = 0;

  constructor(service: Service, { reading, hasLeases }: Scenario) {
    this.service = service;
    this.hasLeases = hasLeases;
    this.readings = new Map(service.world.hosts.map(({ name }) => [name, reading]));
  }

  batch(calls?: () => void, fate?: Fate): void {
    const { service } = this;
    const { hosts, holders } = service.world;
    service.batch(() => {
      for (const host of hosts) if (host.name !== HERE || !host.sensed) this.report(host, this.readings.get(host.name));
      for (const [dueAtMs, act] of this.chores()) if (dueAtMs <= holders.nowMs) act();
      calls?.();
      service.onAnswered.push(() => this.announceStarts());
    }, fate);
    // The service pumps again before anybody has reconnected.
    if (fate === "dropped" || fate === "landed") service.batch(() => {});
  }

  /** Stops only at the deadlines that the scheduler announces, and where somebody has something to do. */
  wait(ms: number): void {
    const { service } = this;
    const untilMs = service.time.nowMs + ms;
    if (!service.scheduler.isPumping) this.batch();
    while (service.time.nowMs < untilMs) {
      const choreMs = Math.min(...this.chores().map(([dueAtMs]) => dueAtMs)) - service.world.holders.nowMs;
      const stopMs = Math.min(untilMs, service.scheduler.nextDeadlineMs, service.time.nowMs + Math.max(1, choreMs));
      service.checkQuietUntil(stopMs);
      service.moveClock(stopMs - service.time.nowMs);
      this.batch();
    }
  }

  /** A call on a turn. One by a ticket's holder renews its lease, and the reply tells it of a start. */
  send<Name extends TurnCommandName>(
    { id, spec }: Row,
    name: Name,
    body: TurnCommandBody<Name>,
    byHolder = false,
  ): void {
    const { scheduler, world, onAnswered } = this.service;
    this.service.note(name, id, body ?? "");
    scheduler.applyTo(scheduler.turns.get(id) as LiveTurn, name, body);
    if (!byHolder || spec.worker !== undefined) return;
    world.holders.of(id).heardAtMs = world.holders.nowMs;
    onAnswered.push(() => this.tell(id));
  }

  setWait(id: string, isOpen: boolean): void {
    const { scheduler, world } = this.service;
    const holder = world.holders.of(id);
    if (holder.hasOpenWait === isOpen) return;
    scheduler.countWait(id, isOpen ? 1 : -1);
    Object.assign(holder, { hasOpenWait: isOpen, heardAtMs: world.holders.nowMs });
  }

  /** Without a reading, the host's sensors could not be read. */
  report(host: Host, reading: Reading | undefined): void {
    const { scheduler, world, time } = this.service;
    if (this.downHosts.has(host.name)) return;
    const measured = world.rows.filter(
      (row) => !row.isWaiting && row.progress.host === host.name && row.progress.process,
    );
    // An evicted turn's process is watched for a while after the turn has ended.
    const asked = scheduler.ordersFor(host.name).measure.flatMap(([id]) => (scheduler.turns.has(id) ? id : []));
    if (asked.length !== measured.length || !measured.every(({ id }) => asked.includes(id))) {
      throw new Violation("forecast", `[${asked}] are measured, not [${measured.map(({ id }) => id)}]`);
    }
    const processes = measured.map(({ progress }) => progress.process as ProcessIdentity);
    const gone = processes.filter(({ pid }) => !world.holders.livePids.has(pid));
    const trees = world.rows.flatMap((row) => this.treeOf(row, reading));
    const memory = reading ? { totalBytes: TOTAL_BYTES, availableBytes: reading.availableBytes } : null;
    scheduler.apply("observe", {
      host: host.name,
      sample: { readings: reading?.signals ?? {}, memory, cores: reading?.cores, trees },
      ageMs: 0,
      gone,
    });
    const started = startedOn(world.rows, host.name);
    let measuredPercent = 0;
    for (const [id, bytes, cores = 0] of trees.filter(([id]) => started.some((row) => row.id === id))) {
      const row = measured.find((each) => each.id === id);
      if (row === undefined) continue;
      measuredPercent += (100 * cores) / (reading?.cores ?? Infinity);
      if (cores >= 0.02) world.clocks.noteSign(world, id);
      const atMs = row.progress.startedAtMs ?? 0;
      const before = world.activity.get(id) ?? { atMs, sampledAtMs: atMs, bytes: 0, behindMs: 0 };
      world.activity.set(id, workAfter(before, bytes, cores, time.nowMs));
    }
    host.emptySamples = started.length > 0 ? 0 : host.emptySamples + 1;
    const explained = world.forecast.explainedPercent(host.name);
    if (!(explained >= measuredPercent - 1e-6) || (host.emptySamples > 3 && explained > 0)) {
      throw new Violation("forecast", `work measured at ${measuredPercent}% of the CPU explains ${explained}%`);
    }
    host.sensed = sense(host.sensed, reading, explained, time.nowMs);
    host.reportedAtMs = time.nowMs;
    world.holders.reports.set(host.name, { atMs: world.holders.nowMs, gone: gone.map(({ pid }) => pid) });
  }

  attach(instance: Instance): void {
    const { service } = this;
    const { holders } = service.world;
    const { name, host, session, leaseMs, habit } = instance;
    const stillRunning = [...instance.running];
    service.note("attach", name, { session, leaseMs, habit, stillRunning });
    const body = { worker: WORKER, instance: name, host, session, leaseMs, stillRunning, maxAttempts: MAX_ATTEMPTS };
    const attach = (): void => {
      const attachment = service.scheduler.apply("attach", body).instance;
      holders.instances.set(
        name,
        Object.assign(instance, { attachment, isDraining: false, isClosing: false, heardAtMs: holders.nowMs }),
      );
      for (const { id, progress } of service.world.rows) {
        if (progress.instance === name) holders.of(id).isAbandoned = !instance.running.has(id);
      }
    };
    service.call(attach, { attached: name });
  }

  detach(instance: Instance): void {
    const { attachment } = instance;
    if (attachment === undefined) return;
    this.service.note("detach", instance.name);
    this.service.world.holders.detach(instance);
    this.service.call(() => this.service.scheduler.apply("detach", attachment as never));
  }

  acknowledge(row: Row, instance: Instance, adopt = false): void {
    const { service } = this;
    const { session } = instance;
    service.call(() => {
      this.send(row, "acknowledge", { id: row.id, session, attempt: row.progress.attempt, adopt });
      if (adopt) service.world.holders.adopt(row, instance);
      service.onAnswered.push(() => {
        service.world.holders.accept(row, session);
        instance.running.add(row.id);
      });
    });
  }

  /** A settled tool uses no CPU, and nor does a turn while it waits for another. */
  private treeOf(row: Row, reading: Reading | undefined): NonNullable<HostSample["trees"]> {
    const [bytes, cores] = [
      reading && nth(reading.treeBytes, row.seq),
      reading?.treeCores && nth(reading.treeCores, row.seq),
    ];
    if (bytes === undefined) return [];
    const rests =
      row.id === SERVER ||
      row.progress.state !== "running" ||
      this.service.world.rows.some(({ parent }) => parent === row);
    return [cores === undefined ? [row.id, bytes] : [row.id, bytes, rests ? 0 : cores]];
  }

  /** What live holders and workers must do, and when, on the holders' clock. */
  private chores(): [dueAtMs: number, act: () => void][] {
    const { service } = this;
    const { holders, rows } = service.world;
    const chores: [number, () => void][] = [];
    for (const row of rows) {
      const { habit, hasOpenWait, heardAtMs } = holders.of(row.id);
      const instance = holders.instances.get(row.progress.instance ?? "");
      if (instance?.attachment && instance.habit === "works" && !row.progress.acknowledgedBy) {
        chores.push([0, () => this.acknowledge(row, instance)]);
      }
      if (row.spec.worker !== undefined || habit === "dead" || hasOpenWait) continue;
      const renew = (): void => {
        service.call(() => this.send(row, habit === "waits" ? "wait" : "renew", {}, true));
        this.setWait(row.id, habit === "waits");
      };
      chores.push([habit === "waits" ? 0 : heardAtMs + renewalMs(row.spec), renew]);
    }
    for (const instance of holders.instances.values()) {
      if (!instance.attachment || instance.habit === "silent") continue;
      chores.push([instance.heardAtMs + renewalMs(instance), () => this.renewWorker(instance)]);
    }
    return chores;
  }

  private renewWorker(instance: Instance): void {
    try {
      this.service.scheduler.apply("renewWorker", { worker: WORKER, session: instance.session });
    } catch (error) {
      throw error instanceof TurngateError ? new Violation("live holder", error.message) : error;
    }
    instance.heardAtMs = this.service.world.holders.nowMs;
  }

  private announceStarts(): void {
    const { holders, rows } = this.service.world;
    for (const { id, progress } of rows) {
      if (holders.of(id).hasOpenWait || holders.instances.get(progress.instance ?? "")?.attachment) this.tell(id);
    }
  }

  private tell(id: string): void {
    const { scheduler, world } = this.service;
    const [turn, holder] = [scheduler.turns.get(id), world.holders.of(id)];
    if (!turn?.isStarted || holder.toldAttempt === turn.progress.attempt) return;
    scheduler.told(id);
    Object.assign(holder, { toldAttempt: turn.progress.attempt, heardAtMs: world.holders.nowMs });
  }
}
