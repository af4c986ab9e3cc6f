/** Tiny sizes, which show that a benchmark runs. Its figures then mean nothing. */
export const SMOKE = process.env.BENCH_SMOKE === "1";
export const THREADS = 1000;

export const quantile = (values, share) => values.toSorted((a, b) => a - b)[Math.floor(values.length * share)];
export const median = (values) => quantile(values, 0.5);
export const ratio = (value, base) => Number((value / base).toFixed(2));
export const microseconds = (ms) => Number((ms * 1000).toFixed(1));

/** Each caller runs one turn after another. The clock stops when the last turn has finished. */
export async function callFor(durationMs, callers, runTurn) {
  const startedAt = performance.now();
  let turns = 0;
  const call = async () => {
    while (performance.now() - startedAt < durationMs) await runTurn(`thread-${turns++ % THREADS}`);
  };
  await Promise.all(Array.from({ length: callers }, call));
  return { turns, rate: Math.round((turns * 1000) / (performance.now() - startedAt)) };
}

/** Each way's results. The ways take turns, so that a slow spell of the machine falls on all of them. */
export async function interleave(ways, rounds, measure) {
  const results = ways.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, way] of ways.entries()) results[index].push(await measure(way));
  }
  return results;
}

/** Calls `work(keep)`, then closes all that it passed to `keep`, the last first. */
export async function closingAfter(work) {
  const opened = [];
  try {
    return await work((part) => {
      opened.unshift(part);
      return part;
    });
  } finally {
    for (const part of opened) await part.close();
  }
}
