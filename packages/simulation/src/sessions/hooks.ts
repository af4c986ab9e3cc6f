import type { Activity, SessionEvent, SessionSource } from "@turngate/contracts";
import type { Owner, Process, Script } from "./processes.ts";
import type { World } from "./world.ts";

type Details = Partial<SessionEvent>;

/** One thread of an agent, as its hooks and its record tell of it. */
export class Conversation implements Owner {
  readonly threadId: string;
  readonly process: Process;
  isKnown = false;
  isForced = false;
  upsets = 0;
  turnId: string | undefined;
  private readonly world: World;
  private readonly source: SessionSource;

  constructor(world: World, process: Process, threadId: string, mode: SessionSource["mode"]) {
    this.world = world;
    this.process = process;
    this.threadId = threadId;
    const recordPath = world.dice.chance(60) ? world.newId("record") : undefined;
    this.source = { agent: "agent", title: "Agent", threadId, mode, process: process.identity, recordPath };
    process.owners.push(this);
  }

  record(state: Activity["state"], outcome?: Activity["outcome"]): void {
    const { recordPath } = this.source;
    if (recordPath) this.world.records.set(recordPath, { state, sinceMs: this.world.service.time.wallMs, outcome });
  }

  /** An event that nothing waits for. */
  tell(type: SessionEvent["type"], details: Details = {}): void {
    const { world } = this;
    const event = this.eventOf(type, details);
    const isLate = world.strikes("lateEvents");
    if (isLate || world.strikes("lostEvents")) this.miss(event);
    else deliver(world, this, event);
    if (isLate || world.strikes("repeatedEvents")) world.late.push({ event, owner: this });
  }

  /** A hook that waits, as the server serves it. Gives what let it through: nothing, if the agent went on without. */
  *ask(type: "prompt" | "tool-start", details: Details = {}): Script<{ id?: string; isRefused?: boolean }> {
    const { world, process } = this;
    if (world.strikes("lostEvents")) return this.miss(this.eventOf(type, details));
    for (;;) {
      const event = this.eventOf(type, { ...details, line: world.table.lineOf(process), outerTurnId: process.turnId });
      let id = deliver(world, this, event);
      if (world.strikes("repeatedEvents")) id = deliver(world, this, { ...event, id: world.newId("h") });
      if (id === undefined) return this.miss(event);
      const { upsets } = this;
      const isFresh = id === event.id || world.live(id)?.isStarted === false;
      const abandon = (): void => void deliver(world, this, { type: "abandon", source: this.source, id });
      const result = yield* world.wait(process, id, abandon);
      if (result === "killed" || (result === "cut off" && world.strikes("killedHooks")))
        return { ...this.miss(event), isRefused: world.dice.chance(50) };
      if (result === "cut off") continue;
      if (result === "ended" && world.ownerOfTurn.get(id) === this) world.checkKept(id, this, upsets);
      const turn = world.live(id);
      if (turn === undefined || turn.progress.stop !== undefined) return { isRefused: true };
      if (!isFresh || turn.kind === "tool" || details.command === undefined) return { id };
    }
  }

  private miss({ type }: SessionEvent): { id?: string } {
    this.world.note(this.process.identity.pid, this.threadId, type, "goes astray");
    this.upsets++;
    return {};
  }

  private eventOf(type: SessionEvent["type"], details: Details): SessionEvent {
    const { world, source } = this;
    const isRead = type === "prompt" || type === "tool-start" || type === "asking";
    const activity = isRead ? world.records.get(source.recordPath ?? "") : undefined;
    return { type, source, id: world.newId("h"), activity, ...details };
  }
}

/** Gives the id of what the hook is to wait for. */
export function deliver(world: World, owner: Owner, event: SessionEvent): string | undefined {
  const { type, source, callId = "", subagent = "", command } = event;
  world.note(source.process?.pid, source.threadId, type, callId, subagent, command?.weight ?? "");
  world.pass(1);
  owner.heardAtMs = world.table.nowMs;
  owner.isKnown ||= !["end", "close", "abandon"].includes(type);
  return world.service.call((scheduler) => {
    const id =
      type !== "abandon" && (world.live(event.id) || world.service.ended.has(event.id)) ? world.newId("h") : event.id;
    const { awaited } = scheduler.apply("hear", { ...event, id });
    if (awaited?.id === id) world.ownerOfTurn.set(id, owner);
    return awaited?.id;
  });
}
