import { setTimeout as sleep } from "node:timers/promises";
import type { ProcessIdentity } from "@turngate/contracts";
import type { LiveTurn } from "@turngate/scheduler";
import type { StoreService } from "@turngate/store";
import * as Effect from "effect/Effect";
import type { Command } from "./command.ts";
import { Events } from "./events.ts";
import { History } from "./history.ts";
import { Inbox } from "./inbox.ts";
import { Leases } from "./leases.ts";
import type { MachineService } from "./machine.ts";
import { Outbox } from "./outbox.ts";
import { Peers } from "./peers.ts";
import type { TelemetryOptions } from "./telemetry/sinks.ts";
import { Telemetry } from "./telemetry/telemetry.ts";
import { Waits } from "./waits.ts";
import { Workers } from "./workers.ts";

export const SETTINGS_ENTRY = "settings";

/** The loop stands still for at most this long while a tree that is to be killed is being found. */
const FIND_TREE_MS = 500;
/** The holder should hear of the stop before it sees its process die, or it would report a failure. */
const TELL_HOLDER_MS = 20;

/** The parts of the service that outlive a rebuild of the scheduler. */
export class Core {
  readonly store: StoreService;
  readonly machine: MachineService;
  /** This process, when the tickets submitted here live inside it. */
  readonly embeddedIn: ProcessIdentity | undefined;
  readonly inbox = new Inbox();
  readonly outbox = new Outbox(this.inbox);
  readonly workers = new Workers(this.inbox);
  /** Opened when a measured turn ends while another waits for memory. */
  readonly memoryFreed: Effect.Latch = Effect.unsafeMakeLatch();
  readonly peers = new Peers();
  readonly events: Events;
  readonly leases: Leases;
  readonly waits: Waits;
  readonly history: History;
  readonly telemetry: Telemetry;
  /** The settings as stored: only what differs from the defaults. */
  overrides: unknown = {};

  constructor(
    store: StoreService,
    machine: MachineService,
    embeddedIn: ProcessIdentity | undefined,
    telemetry: TelemetryOptions,
  ) {
    const offer = (command: Command): void => this.inbox.offer(command);
    this.store = store;
    this.machine = machine;
    this.embeddedIn = embeddedIn;
    this.events = new Events(offer);
    this.leases = new Leases({
      offer,
      isAlive: async (turn, process, nowMs) =>
        this.isLocal(turn) ? this.isAlive(process) : this.peers.isAlive(turn, process, nowMs),
    });
    this.waits = new Waits(this.leases);
    this.telemetry = new Telemetry(telemetry, offer);
    this.history = new History(store);
  }

  isLocal({ progress }: LiveTurn): boolean {
    return !this.machine.isInFleet || progress.host === this.machine.name;
  }

  /** A process table that cannot be read is no proof of death. */
  isAlive(process: ProcessIdentity): Promise<boolean> {
    return this.machine.processes.isAlive(process).catch(() => true);
  }

  /**
   * Resolves once the holder may be told. Told sooner, it would end the root, whose children could then not be found.
   * If this fails the turn stays started and marked, and the operator can ask again. Another host kills its own.
   */
  async kill(turn: LiveTurn): Promise<void> {
    const { process } = turn.progress;
    if (process === undefined || !this.isLocal(turn)) return;
    await new Promise((mayTell) => {
      setTimeout(mayTell, FIND_TREE_MS).unref();
      const whileStopped = (): Promise<void> => {
        mayTell(undefined);
        return sleep(TELL_HOLDER_MS);
      };
      this.machine.processes.killTree(process, whileStopped).then(mayTell, mayTell);
    });
  }
}
