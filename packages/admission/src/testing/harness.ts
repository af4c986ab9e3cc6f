import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setImmediate as nextTick } from "node:timers/promises";
import {
  type EventsQuery,
  type GateEvent,
  type ServiceEvent,
  type Transport,
  type TurnSpec,
  WaitingTurns,
} from "@turngate/contracts";
import { Store, sqliteLayer } from "@turngate/store";
import * as Context from "effect/Context";
import * as Layer from "effect/Layer";
import * as ManagedRuntime from "effect/ManagedRuntime";
import { onTestFinished } from "vitest";
import { Admission, type AdmissionService, type ServiceOptions, serviceLayer } from "../admission.ts";
import { Machine, type MachineService, machineLayer } from "../machine.ts";
import { FakeClock } from "./fake-clock.ts";
import { WatchedStore } from "./watched-store.ts";

interface Options extends ServiceOptions {
  /** The process that the service takes for its own. */
  pid?: number;
}

/** The loop's and the sampler's. While either is at work, its timer is not set. */
const TIMERS_AT_REST = 2;

/** The real service over real SQLite, with a fake clock and sensor files. It is closed when the test ends. */
class Harness {
  readonly clock = new FakeClock();
  readonly store = new WatchedStore();
  readonly folder = mkdtempSync(join(tmpdir(), "turngate-admission-"));
  service!: AdmissionService;
  close = async () => {};
  /** Stands for a process table that is slow to read. */
  beforeKill = async () => {};
  private processChecks = 0;

  call: Transport["call"] = (name, input, options) => this.service.transport.call(name, input, options);
  get = (id: string) => this.call("get", { id });
  submit = async (id: string, spec: TurnSpec = {}) => (await this.call("submit", { id, ...spec })).turn;
  advance = (ms: number) => this.clock.advance(ms, this.settle);

  /** Also restarts. A shutdown writes nothing, so the store is then as a crash would have left it. */
  async open({ pid = process.pid, ...options }: Options = {}) {
    await this.close();
    const store = Layer.map(sqliteLayer({ dataDir: join(this.folder, "data"), durability: "process" }), (context) =>
      Context.make(Store, this.store.wrap(Context.get(context, Store))),
    );
    const machine = Layer.map(machineLayer({ procfs: join(this.folder, "proc") }, this.clock), (context) =>
      Context.make(Machine, this.watch(Context.get(context, Machine), pid)),
    );
    const runtime = ManagedRuntime.make(Layer.provide(serviceLayer(options), [store, machine]));
    this.close = () => runtime.dispose();
    this.service = await runtime.runPromise(Admission);
    await this.settle();
  }

  /** Resolves once the service has nothing left to do. It makes no call, which might itself prompt the service. */
  settle = async () => {
    for (let quiet = 0; quiet < 3; ) {
      await nextTick();
      const isBusy = this.store.inFlight + this.processChecks > 0 || this.clock.pendingTimers < TIMERS_AT_REST;
      quiet = isBusy ? 0 : quiet + 1;
    }
  };

  /** Each turn in a word: its outcome, else why it waits, else its state. */
  async states(...ids: string[]) {
    const turns = await Promise.all(ids.map(this.get));
    return turns.map((turn) => turn.outcome ?? turn.waitingOn?.reason ?? turn.state);
  }

  /** Reads the event stream into an array, which has its snapshot by the time that this resolves. */
  async follow(query: EventsQuery = {}, sent: ServiceEvent[] = []) {
    const events: GateEvent[] = [];
    const waiting = new WaitingTurns();
    const read = async () => {
      for await (const event of this.service.transport.stream("events", query)) {
        sent.push(event);
        events.push(...waiting.expand(event));
      }
    };
    void read();
    await this.settle();
    return events;
  }

  writeSensors({ ioFull = 0 } = {}) {
    const line = (kind: string, value: number) => `${kind} avg10=${value.toFixed(2)} avg60=0.00 avg300=0.00 total=1\n`;
    const files = {
      "pressure/memory": line("some", 0) + line("full", 0),
      "pressure/io": line("some", ioFull) + line("full", ioFull),
      meminfo: "MemTotal: 67108864 kB\nMemFree: 1 kB\nMemAvailable: 60000000 kB\n",
    };
    mkdirSync(join(this.folder, "proc/pressure"), { recursive: true });
    for (const [name, text] of Object.entries(files)) writeFileSync(join(this.folder, "proc", name), text);
  }

  private watch(machine: MachineService, ownPid: number): MachineService {
    const { processes } = machine;
    return {
      ...machine,
      processes: {
        identify: (pid) => processes.identify(pid === process.pid ? ownPid : pid),
        killTree: (...given) => this.beforeKill().then(() => processes.killTree(...given)),
        isAlive: processes.isAlive,
        ancestorsOf: processes.ancestorsOf,
        guard: processes.guard,
        measure: (turns) => {
          this.processChecks++;
          return processes.measure(turns).finally(() => this.processChecks--);
        },
      },
    };
  }
}

export async function openService(options: Options = {}) {
  const harness = new Harness();
  onTestFinished(async () => {
    await harness.close();
    rmSync(harness.folder, { recursive: true, force: true });
  });
  harness.writeSensors();
  await harness.open(options);
  return harness;
}

/** A real process that lives until it is killed or the test ends. */
export function startProcess() {
  const child = spawn("sleep", ["600"], { stdio: "ignore" });
  const exited = once(child, "exit");
  const kill = async () => {
    child.kill("SIGKILL");
    await exited;
  };
  onTestFinished(kill);
  return { pid: child.pid as number, kill, exited };
}
