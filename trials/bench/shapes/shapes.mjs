import { scaled } from "../load.mjs";

const AT_ONCE = 250;
/** Nothing renews these turns. */
const LONG = { leaseMs: 3_600_000 };
/** Turns for each worker. */
const BACKLOG = 10;

async function times(count, act) {
  for (let from = 0; from < count; from += AT_ONCE) {
    await Promise.all(Array.from({ length: Math.min(AT_ONCE, count - from) }, (_, at) => act(from + at)));
  }
}

const named = (count, value) => Object.fromEntries(Array.from({ length: count }, (_, n) => [`n${n}`, value]));
const fill = (gate, size, specOf) => times(size, (n) => gate.submit({ id: `t${n}`, ...LONG, ...specOf(n) }));

async function finishRunning(gate, id) {
  const { state } = await gate.get(id);
  if (state !== "running") throw new Error(`Turn ${id} is ${state}, not running.`);
  await gate.finish(id);
}

/** Ends some turns, each in a commit of its own, so that whatever a commit costs for the rest shows. */
async function handOn(gate, size, alsoRead = `t${size - 1}`) {
  for (let n = 0; n < size / 50; n++) {
    await finishRunning(gate, `t${n}`);
    await gate.get(alsoRead);
  }
}

/** What an operator does once: looks, pauses and goes on. */
async function operate(gate) {
  const events = gate.events({ order: true })[Symbol.asyncIterator]();
  await events.next();
  for (const paused of [true, false]) {
    await gate.updateSettings({ paused });
    await gate.status();
  }
  await gate.list({ limit: 50 });
  await events.return();
}

const line = (usual, specOf, settingsOf = () => ({})) => ({
  usual,
  async work(gate, size) {
    await gate.updateSettings({ maxRunningTurns: 1, ...settingsOf(size) });
    await fill(gate, size, specOf);
    await handOn(gate, size);
    await operate(gate);
  },
});

/** The parent holds a pool. Its dependents pass one at a time, while a neighbour's requests wait for that pool. */
const family = (spec) => ({
  usual: 1000,
  async work(gate, size) {
    const one = { maxConcurrent: 1 };
    await gate.updateSettings({ pools: { held: one, narrow: one } });
    await gate.submit({ id: "parent", pools: ["held"], ...LONG });
    await gate.submit({ id: "neighbour", ...LONG });
    await fill(gate, size, () => ({ parentId: "parent", pools: ["narrow"], ...spec }));
    await times(Math.ceil(size / 10), () =>
      gate.submit({ kind: "request", parentId: "neighbour", pools: ["held"], ...LONG }),
    );
    await handOn(gate, size, "parent");
    await operate(gate);
  },
  end: (gate) => gate.finish("parent"),
});

/** Each has a usual size, the work to do on an embedded gate, and perhaps an end, which follows a restart. */
export const SHAPES = {
  "waiting turns": line(10_000, () => ({})),
  "started turns": {
    usual: 100,
    async work(gate, size) {
      await gate.updateSettings({ paceByHostLoad: true, pacing: { intervalMs: 1 } });
      await fill(gate, size, () => ({ profile: "agent", startNow: true }));
      for (let n = 0; n < size; n++) {
        await finishRunning(gate, `t${n}`);
        await gate.submit({ profile: "agent", memoryBytes: 1, cpuCores: 0.001, ...LONG });
      }
    },
  },
  threads: line(5000, (n) => ({ threadId: `n${n}` })),
  "turns of one thread": {
    ...line(2000, () => ({ threadId: "one" })),
    async end(gate) {
      for (const change of ["holdThread", "unholdThread", "cancelThread"]) await gate[change]("one");
    },
  },
  tenants: line(
    1000,
    (n) => ({ tenant: `n${n}` }),
    (size) => ({ tenants: named(size, { maxConcurrent: 1 }) }),
  ),
  budgets: {
    usual: 1000,
    async work(gate, size) {
      const budgets = (tokens) => ({ tenants: named(size, { budget: { tokens, per: "month" } }) });
      await gate.updateSettings(budgets(100));
      await times(size, (n) => gate.run({ tenant: `n${n}` }, (turn) => turn.setUsage({ inputTokens: 100 })));
      await fill(gate, size, (n) => ({ tenant: `n${n}` }));
      const { waitingOn } = await gate.get(`t${size - 1}`);
      if (waitingOn?.reason !== "budget") throw new Error("A turn of a spent budget does not wait for it.");
      await operate(gate);
      await gate.updateSettings({ ...budgets(200), maxRunningTurns: 1 });
      for (let n = 0; n < size / 50; n++) await gate.finish((await gate.list({ state: "running" })).turns[0].id);
    },
  },
  workers: {
    usual: 100,
    async work(gate, size) {
      await gate.updateSettings({ maxRunningTurns: 1, paused: true });
      await fill(gate, size * BACKLOG, (n) => ({ worker: `n${n % size}` }));
      const workers = [];
      await times(size, async (n) => workers.push(await gate.work(`n${n}`, () => {})));
      await gate.updateSettings({ paused: false });
      while ((await gate.wait(`t${size - 1}`, { until: "end" })).state !== "ended");
      await gate.updateSettings({ paused: true });
      await times(size, (n) => workers[n].close());
    },
  },
  "turns of one worker": {
    usual: 5000,
    async work(gate, size) {
      await gate.updateSettings({ paused: true });
      await fill(gate, size, () => ({ worker: "one" }));
      await (await gate.work("one", () => {})).close();
      await gate.status();
    },
  },
  pools: line(
    1000,
    (n) => ({ pools: [`n${n}`] }),
    (size) => ({ pools: named(size, { maxConcurrent: 1 }) }),
  ),
  models: line(
    1000,
    (n) => ({ provider: "p", model: `n${n}`, pools: [`n${n}`] }),
    (size) => ({ providers: { p: { models: named(size, { maxConcurrent: 1 }) } } }),
  ),
  "children of one parent": family({ blocksParent: true }),
  "requests of one parent": family({ kind: "request" }),
  "tools of one parent": family({ kind: "tool" }),
  history: {
    usual: 5000,
    async work(gate, size) {
      await times(size, (n) => gate.run({ threadId: `n${n % 100}` }, () => {}));
      await gate.list({ search: "nothing", state: "ended" });
      await gate.report();
    },
  },
};

for (const shape of Object.values(SHAPES)) shape.usual = Math.max(10, scaled(shape.usual));
