import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Entry, Progress, StoredSpec, TurnRecord } from "@turngate/contracts";
import * as Effect from "effect/Effect";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { ADDED_COLUMNS } from "./columns.ts";
import { copyStore } from "./copy/copy-store.ts";
import { readMigrations } from "./migrations.ts";
import { connectFleet } from "./postgres/fleet-database.ts";
import { HOST_LOCK_SPACE } from "./postgres/schema.ts";
import { openSession } from "./postgres/session.ts";
import { rowsOf } from "./rows.ts";
import { openSqlite } from "./sqlite/driver.ts";
import { sqliteLayer } from "./sqlite/layer.ts";
import { type RecordQuery, Store, type StoreService } from "./store.ts";
import { hasPostgres, startPostgres } from "./testing/postgres.mjs";
import { changes, ended, range, waiting, withProgress } from "./testing/records.ts";
import { failure, open, run } from "./testing/store-suite.ts";

vi.setConfig({ testTimeout: 120_000, hookTimeout: 120_000 });

/** A turn as format 1 wrote it, and what the migration adds. */
type Case = [turn: TurnRecord, added?: Partial<Progress>];

const started = (seq: number, more: Partial<Progress>, spec: StoredSpec = {}) =>
  withProgress(waiting(seq, spec), { state: "running", attempt: 1, startedWallMs: 1, ...more });
const request = (seq: number, parentId: string) =>
  ended(started(seq, { usage: { inputTokens: 7 } }, { kind: "request", parentId }), seq);
const waitedFor = { reason: "capacity", name: "h", ms: 30 };

const CASES: Case[] = [
  // Its requests are pages away.
  [
    ended(started(1, { startedWallMs: 41, waitedFor }), 50),
    { waitedMs: { capacity: 30, unknown: 10 }, requestUsage: { inputTokens: 14, outputTokens: 0 } },
  ],
  [ended(started(2, { startedWallMs: 41, waitedFor, attempt: 2 }), 50), { waitedMs: { capacity: 30 } }],
  [ended(waiting(3), 9), { waitedMs: { unknown: 8 } }],
  // Format 2 wrote these fields, and they stay.
  [ended(started(4, { startedWallMs: 41, waitedMs: { paused: 3 }, requestUsage: { inputTokens: 99 } }), 50)],
  ...range(5, 2493).map((seq): Case => [ended(started(seq, {}, { label: "env KEY=1 prog" }), seq)]),
  [request(2498, "turn-4")],
  [request(2499, "turn-1")],
  [request(2500, "turn-1")],
  [started(2501, { stop: "forced" }, { threadId: "t", worker: "w" }), { evictAtAwakeMs: 1000 - 100 + 7 }],
  [waiting(2502, { parentId: "turn-2501", kind: "request", label: "Été\0\ud800" })],
];
const turns = CASES.map(([turn, added = {}]) => withProgress(turn, added));
const live = turns.slice(-2);
const ENTRIES: Entry[] = [
  ["clock", { nowMs: 1000, asleepMs: 100, wallMs: 1000 }],
  ["settings", { stopGraceMs: 7 }],
];
const old = rowsOf(
  changes({
    added: CASES.map(([turn]) => turn),
    entries: [
      ...ENTRIES,
      [
        "profile\np",
        [
          [100, 5],
          [200, 6, 150],
        ],
      ],
    ],
  }),
);

/** The columns that a format has. PostgreSQL's first had two more than SQLite's. */
function rowsIn(format: number, engine: "sqlite" | "postgres") {
  const names = ["seq", "id", "state", "ended_wall_ms", "spec", "progress"];
  if (format > 1 || engine === "postgres") names.push("thread_id", "worker");
  if (format > 1) names.push("parent_id", "caller_id", "provider", "tenant", "kind", "priority", "outcome", "search");
  const places = names.map((name) => [name, ADDED_COLUMNS.findIndex((column) => column.name === name)] as const);
  return old.added.map((values) => Object.fromEntries(places.map(([name, place]) => [name, values[place]])));
}

async function expectWhole(store: StoreService): Promise<void> {
  const list = (query: Partial<RecordQuery>) => run(store.list({ afterSeq: 0, limit: 9999, ...query }));
  const loaded = await run(store.load);
  expect(loaded.turns).toEqual(live);
  expect(new Map(loaded.entries)).toEqual(
    new Map([
      ...ENTRIES,
      [
        "profile\np",
        [
          [100, 5, 0],
          [200, 6, 150],
        ],
      ],
    ]),
  );
  expect(await list({ priority: "normal", search: "TURN" })).toEqual(turns);
  expect(await list({ outcome: "completed", kind: "turn" })).toHaveLength(2497);
  expect(await list({ threadId: "t", worker: "w" })).toEqual([live[0]]);
  expect(await list({ parentId: "turn-2501", kind: "request", search: "éTÉ" })).toEqual([live[1]]);
  expect(await run(store.prune({ part: "requestsAndTools", endedBeforeWallMs: 0, keep: 9 }))).toMatchObject({
    count: 3,
  });
}

function sqliteOfFormat(format: number, damage = "") {
  const dataDir = mkdtempSync(join(tmpdir(), "turngate-format-"));
  onTestFinished(() => rmSync(dataDir, { recursive: true, force: true }));
  const file = join(dataDir, "turngate.db");
  const db = openSqlite(file);
  const schema = readMigrations("sqlite").slice(0, format).join("");
  db.exec(`BEGIN; ${schema}; PRAGMA application_id = 0x54474154; PRAGMA user_version = ${format}`);
  const rows = rowsIn(format, "sqlite");
  const columns = Object.keys(rows[0] ?? {});
  const add = db.prepare(`INSERT INTO turns (${columns}) VALUES (${columns.map((name) => `:${name}`)})`);
  for (const row of rows) add.run(row);
  for (const entry of old.entries) db.prepare("INSERT INTO entries VALUES (:key, :value)").run(entry);
  db.exec(`${damage}; COMMIT`).close();
  const version = () => {
    const reader = openSqlite(file, { readonly: true });
    onTestFinished(() => void reader.close());
    return reader.pragma("user_version", { simple: true });
  };
  return { dataDir, version };
}

describe.each([1, 2])("a SQLite store of format %i", (format) => {
  test("becomes format 3, with its records complete and every filter over them", async () => {
    const { dataDir, version } = sqliteOfFormat(format);
    await expectWhole(await open(sqliteLayer({ dataDir, durability: "process" })));
    expect(version()).toBe(3);
  });

  test("keeps its format if the migration fails", async () => {
    const { dataDir, version } = sqliteOfFormat(format, "UPDATE turns SET spec = '{' WHERE seq = 2400");
    const { message } = await failure(Effect.provide(Store, sqliteLayer({ dataDir, durability: "process" })));
    expect(message).toContain("a stored record is not valid JSON");
    expect(version()).toBe(format);
  });
});

describe.skipIf(!hasPostgres())("older formats and PostgreSQL", () => {
  let postgres: Awaited<ReturnType<typeof startPostgres>>;
  beforeAll(async () => {
    postgres = await startPostgres();
  });
  afterAll(() => postgres.close());

  const versionIn = (url: string) => postgres.sql(url, "SELECT version FROM turngate.schema_version");
  const expectWholeIn = (url: string) =>
    Effect.gen(function* () {
      const { store } = (yield* (yield* connectFleet(url)).tryLead({ name: "a", url: "" })) ?? expect.unreachable();
      yield* Effect.promise(() => expectWhole(store));
    }).pipe(Effect.scoped, run);

  test.each([
    [1, "epoch"],
    [2, "leader_epoch"],
  ])("a database of format %i becomes format 3, once no older server is connected", async (format, fence) => {
    const url = await postgres.newDatabase();
    await Effect.gen(function* () {
      const { sql } = yield* openSession(url);
      const schema = readMigrations("postgres").slice(0, format).join("");
      yield* sql.unsafe(
        `CREATE SCHEMA turngate; CREATE TABLE turngate.schema_version AS SELECT ${format} AS version; ${schema}`,
      );
      yield* sql`INSERT INTO turngate.turns ${sql.insert(rowsIn(format, "postgres"))}`;
      yield* sql`INSERT INTO turngate.entries ${sql.insert(old.entries.map((entry) => ({ ...entry })))}`;
      yield* sql`SELECT pg_advisory_lock(${HOST_LOCK_SPACE}, hashtext('older'))`;
      const refusal = yield* Effect.flip(Effect.scoped(connectFleet(url)));
      expect(refusal).toMatchObject({
        code: "locked",
        message: expect.stringMatching(/older turngate.*Stop them all/),
      });
      yield* sql`SELECT pg_advisory_unlock_all()`;
    }).pipe(Effect.scoped, run);
    expect(await versionIn(url)).toBe(`${format}`);
    await expectWholeIn(url);
    expect(await versionIn(url)).toBe("3");
    // What fences each write of an older server, which may have connected while the upgrade ran.
    await expect(postgres.sql(url, `SELECT FROM turngate.fleet WHERE ${fence} = 0`)).rejects.toThrow(/does not exist/);
  });

  test.each([1, 2])("a SQLite store of format %i is copied into format 3, and keeps its own", async (format) => {
    const { dataDir, version } = sqliteOfFormat(format);
    const to = await postgres.newDatabase();
    await copyStore({ dataDir, to, hostName: "a" });
    await expectWholeIn(to);
    expect(version()).toBe(format);
  });
});
