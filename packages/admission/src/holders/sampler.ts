import { readActivity } from "@turngate/agents/record";
import type { HostOrders, HostReport } from "@turngate/contracts";
import type { Watch } from "@turngate/host";
import type { LiveTurn, Scheduler } from "@turngate/scheduler";
import type { Inbox } from "../loop/inbox.ts";
import type { MachineService } from "../machine.ts";
import { killOrdered, pauseOrdered } from "./kills.ts";
import { Lookout } from "./lookout.ts";

const SAMPLE_INTERVAL_MS = 1000;
/** Memory that an ended turn has freed is sampled this soon, rather than left idle for the rest of the second. */
const HURRIED_INTERVAL_MS = 50;

/** Reads the sensors, measures the processes and reads the agents' records. The result is made when it is about to be used. */
export async function sampleHost(
  machine: MachineService,
  orders: Watch,
): Promise<() => Omit<HostReport, "host" | "ageMs">> {
  // Trees first: what they gain before the host is read then counts twice, rather than not at all.
  const { gone, processes, ...measured } = await machine.processes.measure(orders);
  const sample = { ...(await machine.sensors.sample()), ...measured };
  const sessions = await Promise.all(
    (orders.atWork ?? []).map(async ({ id, revision, agent, threadId, recordPath }) => ({
      id,
      revision,
      activity: recordPath === undefined ? undefined : await readActivity(agent, threadId, recordPath),
    })),
  );
  return () => ({ sample, gone, sessions, processes: processes?.() });
}

/** Samples this host, off the decision path, and tells the scheduler. */
export class Sampler {
  private readonly machine: MachineService;
  private readonly inbox: Inbox;
  private readonly lookout: Lookout;
  private latest: Promise<void> = Promise.resolve();
  private timer: { afterMs: number; cancel: () => void } | undefined;
  private nextAfterMs = SAMPLE_INTERVAL_MS;
  private hasQueued = false;
  private isGuarded = false;

  constructor(machine: MachineService, inbox: Inbox) {
    this.machine = machine;
    this.inbox = inbox;
    this.lookout = new Lookout(machine, () => void this.sample());
  }

  /** Resolves once the scheduler has a sample begun after this call. One that fails is made up for by the next. */
  sample(): Promise<void> {
    if (!this.hasQueued) this.latest = this.latest.then(() => this.take()).catch(() => undefined);
    this.hasQueued = true;
    return this.latest;
  }

  /** Samples from now until the inbox is closed. */
  keepSampling(): void {
    this.timer?.cancel();
    const afterMs = this.nextAfterMs;
    const fire = (): void => {
      this.timer = undefined;
      this.nextAfterMs = SAMPLE_INTERVAL_MS;
      void this.sample().then(() => this.keepSampling());
    };
    this.timer = this.inbox.isClosed ? undefined : { afterMs, cancel: this.machine.clock.setTimer(afterMs, fire) };
  }

  close(): Promise<void> {
    this.timer?.cancel();
    return this.latest.then(() => {
      this.lookout.follow(undefined, 0);
      return this.machine.processes.guard(undefined);
    });
  }

  /** A command is about to start, or has. The kernel should know it for one before it can grow. */
  expectCommand(): void {
    if (!this.isGuarded) return;
    this.nextAfterMs = HURRIED_INTERVAL_MS;
    if (this.timer !== undefined && this.timer.afterMs > this.nextAfterMs) this.keepSampling();
  }

  announce(changed: Iterable<LiveTurn>, scheduler: Scheduler): void {
    for (const { progress, kind } of changed) {
      if (kind === "tool" && progress.state === "running") this.expectCommand();
      if (progress.state !== "ended" || progress.peakBytes === undefined) continue;
      if (scheduler.waitsForRoom(this.machine.name)) this.nextAfterMs = HURRIED_INTERVAL_MS;
    }
    if (this.timer !== undefined && this.timer.afterMs > this.nextAfterMs) this.keepSampling();
  }

  private async take(): Promise<void> {
    const { machine, inbox } = this;
    this.hasQueued = false;
    const orders = await inbox.read(({ scheduler }) => scheduler.ordersFor(machine.name));
    await killOrdered(machine, orders);
    const found = await sampleHost(machine, orders);
    let guarded: Promise<void> | undefined;
    const next: HostOrders = await inbox.ask({
      apply(batch): void {
        batch.scheduler.apply("observe", { host: machine.name, ageMs: 0, ...found() });
        batch.isSampled = true;
        // A pause is not stored, and must not wait for a commit on a host that is short of memory.
        guarded = orders.guard && pauseOrdered(machine, batch.scheduler.ordersFor(machine.name), orders);
      },
      answer: ({ scheduler }) => (orders.guard ? scheduler.ordersFor(machine.name) : { ...orders, kill: [] }),
    });
    this.isGuarded = next.guard !== undefined;
    await Promise.all([guarded ?? machine.processes.guard(undefined), killOrdered(machine, next)]);
    if (!inbox.isClosed) this.lookout.follow(next.guard, SAMPLE_INTERVAL_MS);
  }
}
