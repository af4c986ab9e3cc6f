import { SMOKE } from "./embedded/measure.mjs";

/** A count or a duration, shrunk in a smoke run. */
export const scaled = (size) => (SMOKE ? Math.ceil(size / 50) : size);

/** Does `work(index)` for each index below `count`, `callers` at a time. */
export async function repeat(count, callers, work) {
  let next = 0;
  const call = async () => {
    while (next < count) await work(next++);
  };
  await Promise.all(Array.from({ length: callers }, call));
}

/** Makes tickets wait, each on its own thread, behind one turn that fills a pool. None needs renewing for an hour. */
export async function waitingLine(server) {
  const submit = (fields) => server.call("POST", "/v1/turns", { pools: ["line"], leaseMs: 3_600_000, ...fields });
  await server.call("PATCH", "/v1/settings", { pools: { line: { maxConcurrent: 1 } } });
  await submit({ startNow: true });
  const ids = [];
  return {
    ids,
    async growTo(length) {
      const from = ids.length;
      await repeat(length - from, 128, async (index) => {
        ids.push((await submit({ threadId: `waiting-${from + index}` })).id);
      });
    },
    async check() {
      const { waiting } = await server.call("GET", "/v1/status");
      if (waiting !== ids.length) throw new Error(`${waiting} turns wait, where ${ids.length} should.`);
    },
  };
}
