import type { Changes, EndCause, GuardAct, TimelineBar } from "@turngate/contracts";
import type { LiveTurn } from "./model.ts";
import type { WorkerInstance } from "./presence.ts";

/** What has changed since the last commit. */
export class Journal {
  private readonly added = new Set<LiveTurn>();
  private readonly updated = new Set<LiveTurn>();
  readonly shown = new Set<LiveTurn>();
  readonly guardActs: (GuardAct & { host: string; pid?: number; cause?: EndCause })[] = [];
  /** Commands that have ended, and had no tool. */
  readonly endedCommands: Omit<TimelineBar, "id">[] = [];
  readonly losses: LiveTurn[] = [];
  readonly detached: WorkerInstance[] = [];
  private readonly entries = new Map<string, unknown>();
  private readonly payloads = new Map<number, string>();

  get hasWrites(): boolean {
    return this.added.size + this.updated.size + this.entries.size > 0;
  }

  add(turn: LiveTurn, payloadJson: string | undefined): void {
    this.added.add(turn);
    this.shown.add(turn);
    this.payload(turn, payloadJson);
  }

  payload(turn: LiveTurn, json: string | undefined): void {
    if (json !== undefined) this.payloads.set(turn.seq, json);
  }

  /** Stores the turn, with nothing for readers to be told. */
  store(turn: LiveTurn): void {
    if (!this.added.has(turn)) this.updated.add(turn);
  }

  /** Tells readers of the turn, with nothing to store. */
  show(turn: LiveTurn): void {
    // In order of last change, so that readers hear of an end before the start that it made room for.
    this.shown.delete(turn);
    this.shown.add(turn);
  }

  entry(key: string, value: unknown): void {
    this.entries.set(key, value);
  }

  changes(nowMs: number): Changes {
    return {
      added: [...this.added].map((turn) => turn.toRecord(nowMs)),
      updated: [...this.updated].map((turn) => turn.toRecord(nowMs)),
      payloads: [...this.payloads],
      entries: [...this.entries],
    };
  }
}
