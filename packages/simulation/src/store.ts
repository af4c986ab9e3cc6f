import type { Changes, StoredState, TurnRecord } from "@turngate/contracts";

export interface SimulatedStore {
  load(): StoredState | Promise<StoredState>;
  commit(changes: Changes): void | Promise<void>;
}

/** Keeps JSON text, as the real store does, so that nothing is shared with the scheduler. */
export class ModelStore implements SimulatedStore {
  private readonly turns = new Map<number, string>();
  private readonly entries = new Map<string, string>();

  load(): StoredState {
    return {
      turns: Array.from(this.turns.values(), (json): TurnRecord => JSON.parse(json)),
      entries: Array.from(this.entries, ([key, json]) => [key, JSON.parse(json)]),
    };
  }

  commit({ added, updated, entries }: Changes): void {
    for (const { seq, id } of added) if (this.turns.has(seq)) throw new Error(`${id} reuses sequence number ${seq}`);
    for (const { seq, id } of updated) if (!this.turns.has(seq)) throw new Error(`${id} is updated but not live`);
    for (const record of [...added, ...updated]) {
      if (record.progress.state === "ended") this.turns.delete(record.seq);
      else this.turns.set(record.seq, JSON.stringify(record));
    }
    for (const [key, value] of entries) {
      if (value === null) this.entries.delete(key);
      else this.entries.set(key, JSON.stringify(value));
    }
  }
}
