import { killOrdered, Lookout, type MachineService, pauseOrdered, sampleHost } from "@turngate/admission";
import type { HostOrders } from "@turngate/contracts";
import type { CurrentRoute, LeaderRoute } from "./route.ts";

const REPORT_INTERVAL_MS = 1000;

/**
 * Tells the leader of this host each second, and a new leader at once, and carries out what it answers.
 * Resolves after the first report, and goes on until the route is closed. Never rejects.
 */
export async function startReporting(current: CurrentRoute, machine: MachineService): Promise<void> {
  let orders: HostOrders | undefined;
  const lookout = new Lookout(machine, () => current.wake());
  let told: LeaderRoute | undefined;

  async function tell(leader: LeaderRoute | undefined): Promise<void> {
    if (leader?.report === undefined) return;
    const sampledAtMs = performance.now();
    const found = await sampleHost(machine, orders ?? { measure: [] });
    const ageMs = Math.round(performance.now() - sampledAtMs);
    const before = orders;
    orders = await leader.report({ host: machine.name, ageMs, ...found() });
    await Promise.all([pauseOrdered(machine, orders, before), killOrdered(machine, orders)]);
    lookout.follow(orders.guard, REPORT_INTERVAL_MS);
  }

  /** A sample that fails, or a report that is lost, is made up for by the next. */
  function report(): Promise<void> {
    told = current.route;
    return tell(told).catch(() => undefined);
  }

  async function goOn(): Promise<void> {
    while (!current.isClosed) {
      if (current.route === told) await current.pause(REPORT_INTERVAL_MS);
      await report();
    }
    lookout.follow(undefined, 0);
    await machine.processes.guard(undefined);
  }

  await report();
  void goOn();
}
