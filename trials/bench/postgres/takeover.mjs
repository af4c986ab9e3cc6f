import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { startPostgres } from "../../../packages/store/src/testing/postgres.mjs";
import { importBuilt } from "../built-package.mjs";
import { closingAfter } from "../embedded/measure.mjs";
import { startServer } from "../server.mjs";

const { connectGate } = await importBuilt("turngate/client");
const { default: Sqlite } = await import(
  Number.parseInt(process.versions.node, 10) >= 22 ? "better-sqlite3-13" : "better-sqlite3"
);

const INSTANCES = 64;
const SIZES = { takeover: 99_000, start: 999_000 };
const PATIENCE_MS = 120_000;
const WATCHED = { GAUGE_FROM_START: "1" };

export const method = `one worker's waiting turns, copied in SQL from one that was submitted. A takeover runs from the leader's SIGKILL until
each of ${INSTANCES} instances has attached again and been given a turn, with one event stream open. A start runs until the server answers.
A stall is the longest time between two turns of that server's event loop, and at most the CPU time used in it,
once its code is loaded. One run each.`;

/** Stores one turn through a server, and gives the SQL that makes `count` of it. */
async function seed(server, count, schema) {
  await server.call("PATCH", "/v1/settings", { maxRunningTurns: INSTANCES });
  await server.call("POST", "/v1/turns", { worker: "w" });
  await server.stop("SIGTERM");
  const columns = "state, spec, worker, kind, priority, search";
  return `WITH RECURSIVE copies (n) AS (SELECT 2 UNION ALL SELECT n + 1 FROM copies WHERE n < ${count})
    INSERT INTO ${schema}turns (seq, id, progress, ${columns})
    SELECT n, '"turn-' || n || '"', replace(progress, '"age":1,', '"age":' || n || ','), ${columns} FROM copies, ${schema}turns;
    UPDATE ${schema}entries SET value = '{"nextSeq":${count + 1}}' WHERE key = '"queue"'`;
}

async function until(isSo) {
  const deadline = performance.now() + PATIENCE_MS;
  while (!(await isSo().catch(() => false))) {
    if (performance.now() > deadline) throw new Error("The fleet did not settle.");
    await pause(100);
  }
}

async function rowOf(what, server, ms) {
  const { stallMs } = await server.ask("stopGauge");
  const { waiting } = await server.call("GET", "/v1/status");
  return { what, waiting, seconds: Number((ms / 1000).toFixed(1)), "longest stall, ms": Math.round(stallMs) };
}

const onPostgres = (count, measure) =>
  closingAfter(async (keep) => {
    const postgres = keep(await startPostgres());
    const store = await postgres.newDatabase();
    const member = async (name) =>
      keep(await startServer(["--host-name", name], { ...WATCHED, TURNGATE_STORE: store }));
    await postgres.sql(store, await seed(await member("seed"), count, "turngate."));
    return measure(member, keep);
  });

async function takeover(member, keep) {
  const leader = await member("leader");
  const follower = await member("follower");
  await follower.call("PATCH", "/v1/settings", { paused: true });
  const gate = keep(await connectGate({ dataDir: follower.dataDir }));
  const started = new Set();
  const workOf = (instance) => () => {
    started.add(instance);
    return pause(100);
  };
  const names = Array.from({ length: INSTANCES }, (_, index) => `instance-${index}`);
  await Promise.all(names.map((instance) => gate.work("w", workOf(instance), { instance })));
  (await follower.openEvents()).on("error", () => {}).resume();
  await follower.ask("stopGauge");
  await follower.ask("startGauge");

  const killedAt = performance.now();
  await leader.stop("SIGKILL");
  await until(() => follower.call("PATCH", "/v1/settings", { paused: false }));
  await until(async () => started.size === INSTANCES);
  return rowOf("takeover", follower, performance.now() - killedAt);
}

async function startOnPostgres(member) {
  const server = await member("alone");
  return rowOf("start, PostgreSQL", server, server.startMs);
}

const startOnSqlite = (count) =>
  closingAfter(async (keep) => {
    const server = keep(await startServer([], WATCHED));
    const fill = await seed(server, count, "");
    new Sqlite(join(server.dataDir, "turngate.db")).exec(fill).close();
    await server.crashAndRestart();
    return rowOf("start, SQLite", server, server.startMs);
  });

export async function run() {
  return [
    await onPostgres(SIZES.takeover, takeover),
    await onPostgres(SIZES.start, startOnPostgres),
    await startOnSqlite(SIZES.start),
  ];
}
