import type { ProcessIdentity, SettingsPatch, StoredState } from "@turngate/contracts";
import type { StoreService } from "@turngate/store";
import { Attachments } from "./holders/attachments.ts";
import { Kills } from "./holders/kills.ts";
import { Sampler } from "./holders/sampler.ts";
import { OpenWaits } from "./holders/waits.ts";
import { Inbox } from "./loop/inbox.ts";
import type { MachineService } from "./machine.ts";
import { Events } from "./reads/events.ts";
import { History } from "./reads/history.ts";
import { Notebook } from "./reads/timeline/notebook.ts";
import { TimelineRecorder } from "./reads/timeline/totals.ts";
import type { TelemetryOptions } from "./telemetry/sinks.ts";
import { Telemetry } from "./telemetry/telemetry.ts";

export const SETTINGS_ENTRY = "settings";

export function entryOf<Value>(stored: StoredState, key: string): Value | undefined {
  return stored.entries.find(([each]) => each === key)?.[1] as Value | undefined;
}

/** The parts of the service that outlive a rebuild of the scheduler. */
export class Core {
  readonly store: StoreService;
  readonly machine: MachineService;
  /** This process, when the tickets submitted here live inside it. */
  readonly embeddedIn: ProcessIdentity | undefined;
  readonly inbox: Inbox;
  readonly events: Events;
  readonly waits: OpenWaits;
  readonly sampler: Sampler;
  readonly kills: Kills;
  readonly attachments: Attachments;
  readonly history: History;
  readonly timeline = new TimelineRecorder();
  readonly notebook: Notebook;
  readonly telemetry: Telemetry;
  /** The settings as stored: only what differs from the defaults. */
  overrides: unknown = {};
  /** The embedding program's, which lie under the overrides. */
  defaults: SettingsPatch | undefined;

  constructor(
    store: StoreService,
    machine: MachineService,
    embeddedIn: ProcessIdentity | undefined,
    telemetry: TelemetryOptions,
  ) {
    this.store = store;
    this.machine = machine;
    this.embeddedIn = embeddedIn;
    this.inbox = new Inbox(machine.clock);
    this.events = new Events(this.inbox);
    this.waits = new OpenWaits(this.inbox);
    this.sampler = new Sampler(machine, this.inbox);
    this.kills = new Kills(machine);
    this.attachments = new Attachments(this.inbox, this.sampler);
    this.telemetry = new Telemetry(telemetry, this.inbox);
    this.notebook = new Notebook(store);
    this.history = new History(store, this.inbox);
  }
}
