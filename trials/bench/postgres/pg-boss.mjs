import { randomUUID } from "node:crypto";
import { EventEmitter, once } from "node:events";
import PgBoss from "pg-boss";

const QUEUE = "turns";

/**
 * pg-boss in this process, with `cap` jobs active at most. `work()` polls at most twice a second, so the loops call
 * `fetch` and `complete` themselves. They have a pool of their own, or they would queue behind the sends.
 */
export async function startBoss(connectionString, cap, { loops, connections }) {
  const open = (max) => new PgBoss({ connectionString, max, supervise: false, schedule: false }).start();
  const sender = await open(connections);
  const worker = await open(loops);
  await sender.createQueue(QUEUE);

  const callers = new Map();
  const news = new EventEmitter();
  let sent = 0;
  let isClosed = false;

  async function work() {
    while (!isClosed) {
      const sentBefore = sent;
      const ids = (await worker.fetch(QUEUE, { batchSize: cap / loops, priority: false })).map(({ id }) => id);
      if (ids.length > 0) await worker.complete(QUEUE, ids);
      else if (sent === sentBefore && !isClosed) await once(news, "wake");
      for (const id of ids) {
        callers.get(id)();
        callers.delete(id);
      }
    }
  }
  const working = Promise.all(Array.from({ length: loops }, work));

  return {
    async runTurn(threadId) {
      const id = randomUUID();
      const completed = new Promise((resolve) => callers.set(id, resolve));
      await sender.send(QUEUE, { threadId }, { id });
      sent++;
      news.emit("wake");
      await completed;
    },
    async close() {
      isClosed = true;
      news.emit("wake");
      await working;
      for (const boss of [sender, worker]) await boss.stop({ graceful: false });
    },
  };
}
