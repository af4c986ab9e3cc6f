/** Replays the log, and collects each broken promise as a sentence. It trusts nothing that the service counts. */
export class Audit {
  faults = [];
  figures = {
    serverKills: 0,
    workerKills: 0,
    killsInFlight: 0,
    acknowledged: 0,
    delegated: 0,
    handlerCalls: 0,
    handlersKilled: 0,
    reruns: 0,
    completed: 0,
    lost: 0,
    mostAtOnce: 0,
  };
  /** Handlers that have been called and are not over, by id and attempt. */
  open = new Map();
  turns = new Map();
  #dead = new Set();

  constructor(cap) {
    this.cap = cap;
  }

  take(entry) {
    const { type, id, life } = entry;
    const key = `${id} attempt ${entry.attempt}`;
    const turn = this.turns.get(id);
    if (type === "sent") this.turns.set(id, { ...entry, calls: new Map() });
    else if (type === "acknowledged") turn.acknowledged = true;
    else if (type === "reported") turn.reported = entry.outcome;
    else if (type === "start") this.#start(key, entry, turn);
    else if (type === "lend" || type === "resume") this.open.get(key).lent = type === "lend";
    else if (type === "killed") this.#killed(life);
    else if (type === "end") {
      this.open.delete(key);
      turn.calls.get(entry.attempt).returned = true;
    }
    if (type !== "start" && type !== "resume") return;
    const atOnce = [...this.open.values()].filter(({ lent }) => !lent).length;
    this.figures.mostAtOnce = Math.max(this.figures.mostAtOnce, atOnce);
    if (atOnce > this.cap) this.faults.push(`${key} made ${atOnce} at once, above the cap of ${this.cap}`);
  }

  /** `stored` is the turn as the service has it once the load is over, if it has it at all. */
  settle(id, stored) {
    const turn = this.turns.get(id);
    const fault = (what) => void this.faults.push(`${id} ${what}`);
    if (turn.acknowledged) this.figures.acknowledged++;
    if (stored === undefined) return turn.acknowledged || turn.calls.size > 0 ? fault("is missing") : undefined;
    if (turn.isChild) this.figures.delegated++;
    const { state, outcome, attempt } = stored;
    const last = turn.calls.get(attempt);
    if (state !== "ended") return fault(`is still ${state}`);
    if (turn.reported !== undefined && turn.reported !== outcome) fault(`was ${turn.reported}, and is now ${outcome}`);
    if (outcome === "completed") {
      this.figures.completed++;
      if (!last?.returned) fault("is completed, but its last handler never returned");
    } else if (outcome === "lost") {
      this.figures.lost++;
      if (turn.ifLost === "requeue") fault("was lost instead of waiting again");
      if (last !== undefined && !this.#dead.has(last.life)) fault("was lost by a worker that lived");
    } else if (!(outcome === "cancelled" && turn.isChild && !turn.acknowledged)) {
      // Only a child whose parent was killed may be cancelled.
      fault(`ended ${outcome}`);
    }
  }

  #start(key, entry, turn) {
    this.figures.handlerCalls++;
    if (turn.calls.has(entry.attempt)) this.faults.push(`${key} ran twice`);
    else if (turn.calls.size > 0) {
      this.figures.reruns++;
      if (turn.ifLost === "end") this.faults.push(`${key} ran again without being asked to`);
    }
    if (entry.digest !== turn.digest) this.faults.push(`${key} got a changed payload`);
    for (const other of this.open.values()) {
      const overlaps = other.id === entry.id || (entry.threadId && other.threadId === entry.threadId);
      if (overlaps) this.faults.push(`${key} ran beside ${other.id} on one thread`);
    }
    turn.calls.set(entry.attempt, { life: entry.life });
    this.open.set(key, { ...entry });
  }

  #killed(life) {
    this.#dead.add(life);
    const isServer = life === "server";
    const hit = [...this.open].filter(([, call]) => isServer || call.life === life);
    this.figures[isServer ? "serverKills" : "workerKills"]++;
    if (hit.length > 0) this.figures.killsInFlight++;
    if (isServer) return;
    this.figures.handlersKilled += hit.length;
    for (const [key] of hit) this.open.delete(key);
  }
}
