import { ChurnMap } from "@turngate/contracts";
import { Agenda, type Scheduled } from "./agenda.ts";

interface Deadline<Key> extends Scheduled {
  key: Key;
}

/** At most one deadline for each key, earliest first. */
export class Deadlines<Key> {
  private readonly byKey = new ChurnMap<Key, Deadline<Key>>();
  private readonly agenda = new Agenda<Deadline<Key>>();

  /** `Infinity` when there is none. */
  get nextAtMs(): number {
    return this.agenda.nextAtMs;
  }

  of(key: Key): number {
    return this.byKey.get(key)?.dueAtMs ?? Infinity;
  }

  /** `undefined` or `Infinity` removes the key's deadline. */
  set(key: Key, atMs: number | undefined = Infinity): void {
    let deadline = this.byKey.size === 0 ? undefined : this.byKey.get(key);
    if (deadline === undefined) {
      if (atMs === Infinity) return;
      deadline = { key, dueAtMs: Infinity, dueSerial: 0 };
      this.byKey.set(key, deadline);
    } else if (atMs === Infinity) {
      this.byKey.delete(key);
    }
    this.agenda.set(deadline, atMs);
  }

  /** Removes and yields each key that is due. Deadlines may be changed meanwhile. */
  *takeDue(nowMs: number): IterableIterator<Key> {
    for (const { key } of this.agenda.takeDue(nowMs)) {
      this.byKey.delete(key);
      yield key;
    }
  }
}
