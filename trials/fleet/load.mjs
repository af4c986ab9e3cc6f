import { setTimeout as sleep } from "node:timers/promises";
import { connectGate } from "turngate";

const WORK_MS = 30;
const KINDS = ["ticket", "request", "worker"];

export const connect = (host) => connectGate({ dataDir: host.dataDir, reconnectMs: 120_000 });

/** Tickets, requests and worker turns for one provider through every host, counted from inside the work. */
export class Load {
  peak = 0;
  faults = [];
  /** Each time that work ran, in order of ending. */
  runs = [];
  #acknowledged = [];
  #working = 0;
  #isOn = true;
  #gates = [];
  #callers = [];

  async start(hosts, provider) {
    for (const host of hosts) {
      const gate = await connect(host);
      this.#gates.push(gate);
      const work = (kind) => (turn) => this.#work(turn, kind, host.name);
      await gate.work("load", work("worker"));
      const calls = [
        (id) => gate.run({ id, provider }, work("ticket")),
        (id) => gate.request({ id, provider }, work("request")),
        async (id) => {
          await gate.submit({ id, provider, worker: "load" });
          while ((await gate.wait(id, { until: "end" })).state !== "ended");
        },
      ];
      this.#callers.push(...calls.map((call) => this.#repeat(call)));
    }
  }

  /** Of each kind of work on each of these hosts, those that have not run since `runs` had this length. */
  missingSince(mark, hosts) {
    const seen = new Set(this.runs.slice(mark).map(({ kind, host }) => `${kind} on ${host}`));
    return hosts.flatMap(({ name }) => KINDS.map((kind) => `${kind} on ${name}`)).filter((each) => !seen.has(each));
  }

  /** Lets the calls in flight end, and checks that every turn ran once and is stored as completed. */
  async settle() {
    this.#isOn = false;
    await Promise.all(this.#callers);
    const counts = new Map();
    for (const { id } of this.runs) counts.set(id, (counts.get(id) ?? 0) + 1);
    for (const id of this.#acknowledged) {
      const { outcome } = await this.#gates[0].get(id);
      if (outcome !== "completed" || counts.get(id) !== 1) {
        this.faults.push(`${id} ran ${counts.get(id) ?? 0} times and ended ${outcome}`);
      }
    }
  }

  async close() {
    this.#isOn = false;
    await Promise.all(this.#gates.map((gate) => gate.close()));
  }

  async #repeat(call) {
    while (this.#isOn) {
      const id = crypto.randomUUID();
      try {
        await call(id);
        this.#acknowledged.push(id);
      } catch (error) {
        return void this.faults.push(`${id}: ${error.code}: ${error.message}`);
      }
    }
  }

  async #work(turn, kind, host) {
    if (turn.host !== host) this.faults.push(`${kind} ${turn.id} ran on ${host}, and was counted on ${turn.host}`);
    this.peak = Math.max(this.peak, ++this.#working);
    await sleep(WORK_MS);
    this.#working--;
    this.runs.push({ id: turn.id, kind, host });
  }
}
