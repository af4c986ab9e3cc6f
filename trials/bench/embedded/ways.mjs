import { join } from "node:path";
import Bottleneck from "bottleneck";
import { Queue, Worker } from "bullmq";
import PQueue from "p-queue";
import { better, defineQueue } from "plainjob";
import { startRedis } from "./redis.mjs";
import { scratchFolder, scratchGate } from "./scratch.mjs";

// The version that turngate uses on this Node.
const { default: Database } = await import(
  Number.parseInt(process.versions.node, 10) >= 22 ? "better-sqlite3-13" : "better-sqlite3"
);

const JOB = "turn";

/**
 * The callers of a job queue. Submits made in one tick go to `addAll` together, as turngate's share a commit. A caller
 * hears of its job's end in memory, which spares the queue a notification of its own.
 */
function callersOf(addAll) {
  const calls = new Map();
  let unsent = [];
  let keys = 0;
  const send = () => {
    const jobs = unsent;
    unsent = [];
    addAll(jobs);
  };
  return {
    run: (threadId, work) =>
      new Promise((resolve) => {
        calls.set(++keys, { work, resolve });
        if (unsent.push({ key: keys, threadId }) === 1) process.nextTick(send);
      }),
    work: ({ key }) => calls.get(key).work(),
    finished({ key }) {
      calls.get(key).resolve();
      calls.delete(key);
    },
  };
}

async function turngate(keep, cap, durability) {
  const gate = await scratchGate(keep, durability, { maxRunningTurns: cap });
  return (threadId, work) => gate.run({ threadId }, work);
}

/** plainjob's own worker polls. These loops make its calls for a job, but are woken by a submit. */
function plainjob(keep, cap) {
  const queue = keep(defineQueue({ connection: better(new Database(join(scratchFolder(keep), "jobs.db"))) }));
  let loops = 0;
  let unclaimed = 0;
  const callers = callersOf((jobs) => {
    if (jobs.length === 1) queue.add(JOB, jobs[0]);
    else queue.addMany(JOB, jobs);
    unclaimed += jobs.length;
    for (let more = Math.min(cap - loops, unclaimed); more > 0; more--) loop();
  });
  async function loop() {
    loops++;
    while (unclaimed > 0) {
      unclaimed--;
      const { id } = queue.getAndMarkJobAsProcessing(JOB);
      const job = JSON.parse(queue.getJobById(id).data);
      await callers.work(job);
      queue.markJobAsDone(id);
      callers.finished(job);
    }
    loops--;
  }
  return callers.run;
}

async function bullmq(keep, cap) {
  const connection = await startRedis(keep);
  const queue = keep(new Queue(JOB, { connection }));
  const callers = callersOf((jobs) =>
    jobs.length === 1 ? queue.add(JOB, jobs[0]) : queue.addBulk(jobs.map((data) => ({ name: JOB, data }))),
  );
  const worker = keep(new Worker(JOB, ({ data }) => callers.work(data), { connection, concurrency: cap }));
  worker.on("completed", ({ data }) => callers.finished(data));
  await Promise.all([queue.waitUntilReady(), worker.waitUntilReady()]);
  return callers.run;
}

/** A row's insert and two updates, and nothing else. All that is due at one turn of the event loop shares a commit. */
function bareSqlite(keep, cap) {
  const database = keep(new Database(join(scratchFolder(keep), "turns.db")));
  database.pragma("journal_mode = WAL");
  database.pragma("synchronous = NORMAL");
  database.exec("CREATE TABLE turns (id INTEGER PRIMARY KEY, thread TEXT, state TEXT)");
  const insert = database.prepare("INSERT INTO turns (thread, state) VALUES (?, 'waiting')");
  const update = database.prepare("UPDATE turns SET state = ? WHERE id = ?");
  const [submitted, waiting, finished] = [[], [], []];
  let running = 0;
  let due;

  const commit = database.transaction((ended) => {
    for (const turn of submitted.splice(0)) {
      turn.id = insert.run(turn.threadId).lastInsertRowid;
      waiting.push(turn);
    }
    for (const { id } of ended) update.run("ended", id);
    const started = waiting.splice(0, cap - running + ended.length);
    for (const { id } of started) update.run("running", id);
    running += started.length - ended.length;
    return started;
  });
  function flush() {
    due = undefined;
    const ended = finished.splice(0);
    for (const turn of commit(ended)) turn.work().then(() => enqueue(finished, turn));
    for (const { resolve } of ended) resolve();
  }
  function enqueue(list, turn) {
    list.push(turn);
    due ??= setImmediate(flush);
  }
  return (threadId, work) => new Promise((resolve) => enqueue(submitted, { id: 0, threadId, work, resolve }));
}

function bottleneck(cap) {
  const limiter = new Bottleneck({ maxConcurrent: cap });
  return (_threadId, work) => limiter.schedule(work);
}

function pQueue(cap) {
  const queue = new PQueue({ concurrency: cap });
  return (_threadId, work) => queue.add(work);
}

/** Each way's `run(threadId, work)` resolves once the job's end is recorded. A `rival` is a durable job queue. */
export async function openWays(keep, cap) {
  return [
    { name: 'turngate, "process"', run: await turngate(keep, cap, "process") },
    { name: 'turngate, "full"', run: await turngate(keep, cap, "full") },
    { name: "plainjob", run: plainjob(keep, cap), rival: true },
    { name: "BullMQ", run: await bullmq(keep, cap), rival: true },
    { name: "bare better-sqlite3", run: bareSqlite(keep, cap) },
    { name: "Bottleneck (in memory)", run: bottleneck(cap) },
    { name: "p-queue (in memory)", run: pQueue(cap) },
  ];
}
