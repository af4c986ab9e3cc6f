import type { Activity, Branch, CommandKind, SessionEvent } from "@turngate/contracts";
import type { Story } from "./story.ts";

const MIB = 2 ** 20;

/** Agents with hooks on a story's host: their events, and the listings of their processes. */
export class Agents {
  readonly story: Story;
  /** What each session's record says, by thread. */
  readonly records = new Map<string, Activity>();
  availableBytes = 8192 * MIB;
  /** What the last event gave its hook for the model. */
  note: string | undefined;
  needsListing = false;
  /** Threads with the same pid share a process. */
  readonly pids = new Map<string, number>();
  private readonly branches = new Map<string, Branch & { agentPid: number; startedAtMs: number }>();
  private count = 0;

  constructor(story: Story) {
    this.story = story;
  }

  /** Gives the id of what the hook waits for. It is `thread` for a session's first turn, and the command for a tool. */
  hear(thread: string, type: SessionEvent["type"], more: Partial<SessionEvent> = {}): string | undefined {
    if (!this.pids.has(thread)) this.pids.set(thread, 100 + this.pids.size);
    const process = { pid: this.pids.get(thread) as number, startTime: "" };
    const source = {
      agent: "agent",
      title: "Agent",
      threadId: thread,
      mode: "interactive" as const,
      process,
      recordPath: "record",
    };
    const id = this.story.starts.includes(thread) ? `${thread}-${++this.count}` : thread;
    let awaited: string | undefined;
    this.story.batch((scheduler) => {
      const heard = scheduler.apply("hear", { type, source, id, activity: this.records.get(thread), ...more });
      [awaited, this.note, this.needsListing] = [heard.awaited?.id, heard.note, heard.needsListing];
      if (awaited !== undefined) this.story.attend(awaited);
    });
    return awaited;
  }

  before(thread: string, line: string, kind: Partial<CommandKind> = {}): string | undefined {
    const command = { profile: line, label: line, weight: "heavy" as const, ...kind };
    return this.hear(thread, "tool-start", { id: `${line}-${++this.count}`, callId: line, command });
  }

  after(thread: string, line: string): this {
    this.hear(thread, "tool-end", { callId: line });
    return this;
  }

  /** The agent starts a process, or one that it started under this name changes. */
  spawn(thread: string, name: string, mib: number, cores = 1): this {
    const first = { pid: 1000 + ++this.count, startTime: "", name, ageMs: 0, cpuMs: 0, orphans: [] };
    const known = this.branches.get(name) ?? {
      ...first,
      agentPid: this.pids.get(thread) as number,
      startedAtMs: this.story.nowMs,
    };
    this.branches.set(name, { ...known, bytes: mib * MIB, cores });
    return this;
  }

  exit(name: string): this {
    this.branches.delete(name);
    return this;
  }

  /** Moves the clock, with a report of the host after each second. */
  run(seconds: number): this {
    for (let left = seconds; left > 0; left--) {
      this.story.advance(1000);
      for (const branch of this.branches.values()) branch.cpuMs += 1000 * branch.cores;
      this.report();
    }
    return this;
  }

  report(): this {
    const { watch, atWork } = this.story.scheduler.ordersFor("here");
    const trees = watch.map(({ process }) => ({
      ...process,
      isAlive: true,
      ageMs: this.story.nowMs,
      bytes: 100 * MIB,
      cores: 0,
      branches: [...this.branches.values()]
        .filter(({ agentPid }) => agentPid === process.pid)
        .map((branch) => ({ ...branch, ageMs: this.story.nowMs - branch.startedAtMs })),
    }));
    this.story.report({
      sample: {
        readings: { memoryFull: 0 },
        memory: { totalBytes: 16_384 * MIB, availableBytes: this.availableBytes },
        cores: 8,
      },
      processes: { ageMs: 0, ageErrorMs: 30, trees },
      sessions: atWork.map(({ id, revision, threadId }) => ({ id, revision, activity: this.records.get(threadId) })),
    });
    return this;
  }
}
