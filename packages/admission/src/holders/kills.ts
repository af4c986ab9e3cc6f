import { setTimeout as sleep } from "node:timers/promises";
import { type HostOrders, type ProcessIdentity, processKey } from "@turngate/contracts";
import type { LiveTurn, Scheduler } from "@turngate/scheduler";
import * as Effect from "effect/Effect";
import type { MachineService } from "../machine.ts";

/** The loop stands still for at most this long while a tree that is to be killed is being found. */
const FIND_TREE_MS = 500;
/** The holder should hear of the stop before it sees its process die, or it would report a failure. */
const TELL_HOLDER_MS = 20;

/** Carries out the kills among a host's orders. Never rejects. */
export function killOrdered({ processes }: MachineService, orders: HostOrders): Promise<unknown> {
  return Promise.allSettled(orders.kill.map(([turnId, process]) => processes.killTree(process, undefined, turnId)));
}

/** Carries out the pauses. A command that was paused and is now to be killed stays still, or it would grow until the kill. */
export function pauseOrdered(
  { processes }: MachineService,
  { guard, kill }: HostOrders,
  before: HostOrders | undefined,
): Promise<void> {
  const doomed = new Set(kill.map(([, process]) => processKey(process)));
  const held = before?.guard?.paused.filter(({ root, branch }) => doomed.has(processKey(branch ?? root))) ?? [];
  return processes.guard(guard && { ...guard, paused: [...guard.paused, ...held] });
}

/** Kills this host's processes of the turns that become `forced`. What it misses, each sample kills. */
export class Kills {
  /** Each resolves once its turn's tree stands still. From then on the tree dies even if this process exits. */
  private readonly searches = new Map<string, Promise<unknown>>();
  private readonly machine: MachineService;

  constructor(machine: MachineService) {
    this.machine = machine;
  }

  /** Ends once the holders may be told. Told sooner, one could end its root, whose newest children would then be lost. */
  begin(changed: Iterable<LiveTurn>, scheduler: Scheduler): Effect.Effect<unknown> {
    const forced = new Set<string>();
    for (const { id, progress } of changed)
      if (progress.stop === "forced" && (progress.process || progress.sessionId)) forced.add(id);
    if (forced.size === 0) return Effect.void;
    const turns = scheduler.ordersFor(this.machine.name).kill.filter(([id]) => forced.has(id));
    const found = Promise.all(turns.map(([id, process]) => this.kill(id, process)));
    return Effect.promise(() => Promise.race([found, sleep(FIND_TREE_MS, undefined, { ref: false })]));
  }

  /** Resolves once this process could exit without sparing the turn, or, with none named, any turn. */
  untilCertain(turnId?: string): Promise<unknown> {
    return Promise.all(turnId === undefined ? this.searches.values() : [this.searches.get(turnId)]);
  }

  private kill(turnId: string, process: ProcessIdentity): Promise<unknown> {
    const search: Promise<unknown> = new Promise((found) => {
      const whileStopped = (): Promise<void> => {
        found(undefined);
        return sleep(TELL_HOLDER_MS);
      };
      this.machine.processes.killTree(process, whileStopped, turnId).then(found, found);
    }).then(() => this.searches.get(turnId) === search && this.searches.delete(turnId));
    this.searches.set(turnId, search);
    return search;
  }
}
