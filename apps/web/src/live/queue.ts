import type { Turn } from "@turngate/contracts";

/** As many as a snapshot holds. Past it, further waiting turns are counted but not listed. */
const MAX_TURNS = 20_000;

export interface QueueRow {
  turn: Turn;
  /** Among the waiting turns of its kind; `null` for one that is started or held. */
  position: number | null;
  /** Comes after another row of its thread. */
  follows: boolean;
}

export interface QueueView {
  /** A thread's turns lie together. Threads with a started turn come first, then the others, oldest first. */
  rows: readonly QueueRow[];
  truncated: boolean;
}

/** The live turns, rebuilt from events. A turn keeps its identity until it changes, so that its row need not render. */
export class Queue {
  private readonly entries = new Map<string, { turn: Turn; age: number }>();
  private truncated = false;
  private youngest = 0;

  /** Enough of a truncated list has drained that it is worth asking for what was left out. */
  get needsSnapshot(): boolean {
    return this.truncated && this.entries.size < MAX_TURNS / 2;
  }

  reset(turns: readonly Turn[], truncated: boolean): void {
    this.entries.clear();
    this.truncated = truncated;
    this.youngest = 0;
    for (const turn of turns) this.add(turn);
  }

  apply(turn: Turn): void {
    const entry = this.entries.get(turn.id);
    if (turn.state === "ended") this.entries.delete(turn.id);
    else if (entry) entry.turn = turn;
    else if (turn.state === "waiting" && (this.truncated || this.entries.size >= MAX_TURNS)) this.truncated = true;
    else this.add(turn);
  }

  /** Takes a newer message and estimate, unless an event has overtaken the reply. Says whether anything changed. */
  refresh(asked: Turn, { state, waitingOn }: Turn): boolean {
    const entry = this.entries.get(asked.id);
    if (entry?.turn !== asked || state !== asked.state) return false;
    const old = asked.waitingOn;
    if (old?.message === waitingOn?.message && old?.estimatedStartAt === waitingOn?.estimatedStartAt) return false;
    entry.turn = { ...asked, waitingOn };
    return true;
  }

  view(): QueueView {
    const started: QueueRow[] = [];
    const waiting: QueueRow[] = [];
    const counted = { turn: 0, request: 0 };
    for (const { turn } of [...this.entries.values()].sort((a, b) => a.age - b.age)) {
      const isWaiting = turn.state === "waiting";
      const position = isWaiting && !turn.held ? ++counted[turn.kind] : null;
      (isWaiting ? waiting : started).push({ turn, position, follows: false });
    }
    const groups = new Map<string | QueueRow, QueueRow[]>();
    for (const row of started.concat(waiting)) {
      const key = row.turn.threadId ?? row;
      const group = groups.get(key);
      row.follows = group !== undefined;
      if (group) group.push(row);
      else groups.set(key, [row]);
    }
    return { rows: [...groups.values()].flat(), truncated: this.truncated };
  }

  /** Waiting turns keep the order in which the server gave them, even if its wall clock stepped back. */
  private add(turn: Turn): void {
    const lender = turn.blocksParent || turn.kind === "request" ? this.entries.get(turn.parentId ?? "") : undefined;
    let age = lender?.age ?? Date.parse(turn.submittedAt);
    if (!lender && turn.state === "waiting") age = this.youngest = Math.max(this.youngest, age);
    this.entries.set(turn.id, { turn, age });
  }
}
