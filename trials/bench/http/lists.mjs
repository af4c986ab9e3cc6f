import { setTimeout as pause } from "node:timers/promises";
import { importBuilt } from "../built-package.mjs";
import { closingAfter, median, quantile } from "../embedded/measure.mjs";
import { scaled } from "../load.mjs";
import { startServer } from "../server.mjs";

const [ENDED, WAITING] = [scaled(200_000), scaled(100_000)];
const AT_ONCE = 1000;
const ROUNDS = scaled(9);

export const method = `the dashboard's reads over HTTP, with ${WAITING} waiting behind a history of ${ENDED}: the median of ${ROUNDS}.
A filter that matches nothing is the worst, since it looks at every turn. The last column times starts meanwhile.`;

const lists = (...queries) => queries.map((query) => `/v1/turns?limit=50&${query}`);
const READS = {
  "no read": [],
  "a page of history": lists("state=ended&order=newest"),
  "live, a search that finds one thread": lists("search=thread-1999&state=live"),
  "both, a search that finds nothing": lists("search=nothing&order=newest"),
  "history, a search that finds nothing": lists("search=nothing&state=ended&order=newest"),
  "history, an outcome that none has": lists("outcome=lost&state=ended&order=newest"),
  "live, a provider that none has": lists("provider=none&state=live"),
  "live, a state that none has, and a search": lists("state=suspended&search=thread"),
  "both, every filter, with no match": lists("search=review&kind=turn&priority=normal&tenant=tenant-1&provider=none"),
  "a turn's page": [
    "/v1/turns/ended-0",
    ...lists("parentId=ended-0", "callerId=ended-0", "threadId=thread-0&state=waiting"),
  ],
};

const specOf = (prefix, index) => ({
  id: index === Math.floor(ENDED / 2) ? `${prefix}-0` : undefined,
  threadId: `thread-${index % 2000}`,
  label: `Review the change in pull request ${index}`,
  tenant: `tenant-${index % 10}`,
  provider: "main",
});

async function fill(dataDir) {
  const { openGate } = await importBuilt("turngate");
  const gate = await openGate({ dataDir, durability: "process", settings: { maxWaiting: 2 * WAITING } });
  const times = async (count, act) => {
    for (let from = 0; from < count; from += AT_ONCE) {
      await Promise.all(Array.from({ length: Math.min(AT_ONCE, count - from) }, (_, at) => act(from + at)));
    }
  };
  await times(ENDED, (index) => gate.run(specOf("ended", index), async () => {}));
  await times(WAITING, (index) => gate.submit({ ...specOf("waiting", index), worker: "away" }));
  await gate.close();
}

async function timed(work) {
  const startedAt = performance.now();
  await work();
  return performance.now() - startedAt;
}

async function measure(server, paths) {
  const startsMs = [];
  let isReading = true;
  const start = async () => {
    while (isReading || startsMs.length < 100) {
      let turn;
      startsMs.push(await timed(async () => (turn = await server.call("POST", "/v1/turns", {}))));
      await server.call("POST", `/v1/turns/${turn.id}/finish`, {});
      await pause(5);
    }
  };
  const readsMs = [];
  const read = async () => {
    for (let round = 0; round < ROUNDS; round++) {
      readsMs.push(await timed(() => Promise.all(paths.map((path) => server.call("GET", path)))));
    }
    isReading = false;
  };
  await Promise.all([start(), read()]);
  return {
    "median ms": Math.round(median(readsMs)),
    "slowest ms": Math.round(Math.max(...readsMs)),
    "a start, p90 ms": Number(quantile(startsMs, 0.9).toFixed(1)),
  };
}

export const run = () =>
  closingAfter(async (keep) => {
    const server = keep(await startServer(["--durability", "process"], {}, fill));
    const rows = [];
    for (const [read, paths] of Object.entries(READS)) rows.push({ read, ...(await measure(server, paths)) });
    return rows;
  });
