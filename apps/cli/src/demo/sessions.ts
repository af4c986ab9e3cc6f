import { setTimeout as sleep } from "node:timers/promises";
import { newId, type SessionEvent, type SessionSource, type Transport, type Weight } from "@turngate/contracts";
import type { DemoMachine, Program } from "./machine.ts";

/** Between two steps of an agent, and between two questions about a wait. */
const BEAT_MS = 200;
const REST_MS = 30_000;

type Command = Omit<Program, "parent"> & { weight: Weight };
type Event = Omit<SessionEvent, "id" | "source">;

const GLANCE: Command = { name: "git status", weight: "light", peakMib: 10, forMs: 200 };
// The build and the tests each fit, but not together, so the newer is paused. The import fits in no machine.
const BUILD: Command = { name: "cargo build", weight: "heavy", peakMib: 5200, mibPerSecond: 2000, forMs: 5000 };
const TESTS: Command = { name: "pytest", weight: "light", peakMib: 4800, mibPerSecond: 1600, forMs: 1500 };
const IMPORT: Command = { name: "node import.js", weight: "heavy", peakMib: Infinity, mibPerSecond: 1700, forMs: 1 };

/** A coding agent in a terminal, which tells the server what its hooks would. */
class DemoSession {
  private readonly machine: DemoMachine;
  private readonly signal: AbortSignal;
  private readonly project: string;
  private pid = 0;

  constructor(machine: DemoMachine, project: string, signal: AbortSignal) {
    this.machine = machine;
    this.project = project;
    this.signal = signal;
  }

  /** An agent that the visitor has force-stopped is started again. */
  async prompt(transport: Transport): Promise<void> {
    const { machine, signal } = this;
    if (!machine.isRunning(this.pid)) {
      this.pid = machine.start({ name: "agent", peakMib: 310, forMs: Infinity }, signal).pid;
      machine.start({ name: "language-server", parent: this.pid, peakMib: 140, forMs: Infinity }, signal);
    }
    await this.tell(transport, { type: "prompt" });
  }

  async run(transport: Transport, { weight, ...program }: Command): Promise<void> {
    const callId = newId();
    const command = { profile: program.name, label: program.name, weight, isPinned: true };
    await sleep(BEAT_MS);
    if (!(await this.tell(transport, { type: "tool-start", callId, command }))) return;
    await this.machine.start({ ...program, parent: this.pid }, this.signal).ended;
    await this.tell(transport, { type: "tool-end", callId });
  }

  /** Waits as a hook does, and gives whether the agent may go on. */
  async tell(transport: Transport, event: Event): Promise<boolean> {
    const { project, pid } = this;
    const process = await this.machine.standIn.processes.identify(pid);
    if (process === null) return false;
    const source: SessionSource = {
      agent: "demo",
      title: "Agent",
      mode: "interactive",
      threadId: project,
      project,
      process,
    };
    for (const id = newId(); !this.signal.aborted; await sleep(BEAT_MS)) {
      const { turn } = await transport.call("sessionEvent", { ...event, id, source });
      if (turn?.state !== "waiting") return !turn?.stop;
    }
    return false;
  }
}

type Sessions = [shop: DemoSession, api: DemoSession, data: DemoSession];

/** Their first prompts take their slots before anything else asks. */
export async function openSessions(transport: Transport, machine: DemoMachine, signal: AbortSignal): Promise<Sessions> {
  const sessions = ["shop", "api", "data"].map((project) => new DemoSession(machine, project, signal));
  for (const session of sessions) await session.prompt(transport);
  return sessions as Sessions;
}

/** A shortage that a pause gets through, and then a runaway, again and again until `signal` aborts. */
export async function playSessions(transport: Transport, sessions: Sessions, signal: AbortSignal): Promise<void> {
  const [shop, api, data] = sessions;
  const pause = (ms: number): Promise<boolean> => sleep(ms, true, { signal }).catch(() => false);
  while (!signal.aborted) {
    await Promise.all(sessions.map((session) => session.run(transport, GLANCE)));
    await Promise.all([shop.run(transport, BUILD), pause(2000).then(() => api.run(transport, TESTS))]);
    await data.run(transport, IMPORT);
    await Promise.all(sessions.map((session) => session.run(transport, GLANCE)));
    for (const session of sessions) await session.tell(transport, { type: "stop" });
    if (!(await pause(REST_MS))) return;
    // Their sizes have been learned, so they would now wait for room and give the guard nothing to do.
    for (const { name } of [BUILD, TESTS, IMPORT])
      await transport.call("forgetProfile", { name }).catch(() => undefined);
    await Promise.all(sessions.map((session) => session.prompt(transport)));
  }
}
