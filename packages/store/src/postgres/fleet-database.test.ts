import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import * as Effect from "effect/Effect";
import * as Exit from "effect/Exit";
import * as Layer from "effect/Layer";
import * as Schedule from "effect/Schedule";
import * as Scope from "effect/Scope";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { Store } from "../store.ts";
import { hasPostgres, PASSWORD, startPostgres } from "../testing/postgres.mjs";
import { changes, ended, waiting } from "../testing/records.ts";
import { failure, run, storeSuite } from "../testing/store-suite.ts";
import { connectFleet, type FleetDatabase, type Leadership } from "./fleet-database.ts";

const self = (name: string) => ({ name, url: `http://${name}.invalid` });
const refusal = (url: string) => failure(Effect.scoped(connectFleet(url)));
const keepAlive = (database: FleetDatabase) =>
  Effect.forkScoped(Effect.interruptible(Effect.ignore(Effect.repeat(database.leader, Schedule.spaced(500)))));

/** PostgreSQL frees a lock a moment after its session has gone. */
const lead = (database: FleetDatabase, name: string) =>
  vi.waitUntil(() => run(database.tryLead(self(name))), { timeout: 60_000, interval: 50 }) as Promise<Leadership>;

async function connect(url: string, { silent = false } = {}) {
  const scope = await run(Scope.make());
  const close = () => run(Scope.close(scope, Exit.void));
  onTestFinished(close);
  const database = await run(Scope.extend(connectFleet(url), scope));
  if (!silent) await run(Scope.extend(keepAlive(database), scope));
  return { ...database, close };
}

describe.skipIf(!hasPostgres())("PostgreSQL", () => {
  let postgres: Awaited<ReturnType<typeof startPostgres>>;
  beforeAll(async () => {
    postgres = await startPostgres();
  });
  afterAll(() => postgres.close());

  storeSuite(() => {
    const url = postgres.newDatabase();
    return Layer.scoped(
      Store,
      Effect.gen(function* () {
        const database = yield* connectFleet(yield* Effect.promise(() => url));
        yield* keepAlive(database);
        return (yield* Effect.promise(() => lead(database, "a"))).store;
      }),
    );
  });

  test("commits go on while a list is held up, and when it fails or the store closes", async () => {
    const url = await postgres.newDatabase();
    const database = await connect(url);
    const { store } = await lead(database, "a");
    // Through this view, a read that meets an ended turn sleeps.
    await postgres.sql(
      url,
      `ALTER TABLE turngate.turns RENAME TO real_turns;
       CREATE VIEW turngate.turns AS SELECT * FROM turngate.real_turns WHERE state <> 'ended' OR pg_sleep(seq * 60) IS NOT NULL`,
    );
    await run(store.commit(changes({ added: [ended(waiting(1), 1)] })));
    const sleeper = "FROM pg_stat_activity WHERE wait_event = 'PgSleep' AND datname = current_database()";
    const holdList = async () => {
      const failed = failure(store.list({ afterSeq: 0, limit: 9 }));
      await expect.poll(() => postgres.sql(url, `SELECT count(*) ${sleeper}`)).toBe("1");
      return { failed };
    };

    const first = await holdList();
    await run(store.commit(changes({ added: [waiting(2)] })));
    await postgres.sql(url, `SELECT pg_terminate_backend(pid, 9000) ${sleeper}`);
    expect((await first.failed).code).toBe("storage_failed");
    await run(store.commit(changes({ added: [waiting(3)] })));
    expect(await run(store.list({ afterSeq: 1, limit: 9 }))).toEqual([waiting(2), waiting(3)]);

    const second = await holdList();
    await database.close();
    expect((await second.failed).code).toBe("storage_failed");
  });

  test("one server leads at a time, and each raises the epoch", async () => {
    const url = await postgres.newDatabase();
    const [a, b] = await Promise.all([connect(url), connect(url)]);
    expect(await run(b.leader)).toBeNull();
    await lead(a, "a");
    expect(await run(b.tryLead(self("b")))).toBeNull();
    expect(await run(b.leader)).toEqual({ ...self("a"), epoch: 1 });
    await a.close();
    await lead(b, "b");
    expect(await run(b.leader)).toEqual({ ...self("b"), epoch: 2 });
  });

  test("a name has one holder, and the first tokens are everybody's", async () => {
    const url = await postgres.newDatabase();
    const [a, b] = await Promise.all([connect(url), connect(url)]);
    await run(a.claimName("a"));
    expect((await failure(b.claimName("a"))).code).toBe("locked");
    await run(b.claimName("b"));
    const tokens = await run(a.agreeTokens({ operator: "o1", client: "c1" }));
    expect(tokens).toEqual({ operator: "o1", client: "c1", retired: [] });
    expect(await run(b.agreeTokens({ operator: "o2", client: "c2" }))).toEqual(tokens);
    const next = { operator: "o3", client: "c3", retired: [{ operator: "o1", client: "c1", untilWallMs: 5 }] };
    await run(b.replaceTokens(tokens, next));
    expect((await failure(a.replaceTokens(tokens, { ...next, operator: "o4" }))).code).toBe("wrong_state");
    expect(await run(a.tokens)).toEqual(next);
  });

  test("a former leader can commit and prune nothing", async () => {
    const url = await postgres.newDatabase();
    const { store, confirm } = await lead(await connect(url), "a");
    const added = [waiting(1), ended(waiting(2), 5)];
    await run(store.commit(changes({ added, payloads: [[2, "2"]], entries: [["kept", 1]] })));
    await run(confirm);
    await postgres.sql(url, "UPDATE turngate.fleet SET leader_term = leader_term + 1");

    const late = changes({
      added: [waiting(3)],
      updated: [ended(waiting(1), 6)],
      payloads: [[3, "3"]],
      entries: [
        ["kept", null],
        ["new", 2],
      ],
    });
    for (const write of [store.commit(late), store.prune({ part: "turns", endedBeforeWallMs: 99, keep: 0 }), confirm]) {
      expect((await failure(write)).message).toContain("Another server now leads");
    }
    expect(await run(store.list({ afterSeq: 0, limit: 9 }))).toEqual(added);
    expect(await run(store.payloads([2, 3]))).toEqual([[2, "2"]]);
    expect((await run(store.load)).entries).toEqual([["kept", 1]]);
  });

  test("a silent session loses its lock, and never comes back", async () => {
    const url = await postgres.newDatabase();
    const b = await connect(url);
    const former = await lead(await connect(url, { silent: true }), "a");
    const { store } = await lead(b, "b");
    expect((await failure(former.store.commit(changes({ added: [waiting(1)] })))).code).toBe("storage_failed");
    expect((await failure(former.confirm)).code).toBe("storage_failed");
    expect((await run(store.load)).turns).toEqual([]);
  });

  test("a newer or foreign schema is refused untouched", async () => {
    const newer = await postgres.newDatabase();
    await (await connect(newer)).close();
    await postgres.sql(newer, "UPDATE turngate.schema_version SET version = 99");
    expect(await refusal(newer)).toMatchObject({ code: "unusable_store", message: expect.stringContaining("newer") });
    expect(await postgres.sql(newer, "SELECT version FROM turngate.schema_version")).toBe("99");

    for (const table of ["orders (n int)", "schema_version (version int)", "schema_version (name text)"]) {
      const url = await postgres.newDatabase();
      await postgres.sql(url, `CREATE SCHEMA turngate; CREATE TABLE turngate.${table}`);
      expect((await refusal(url)).message).toContain("is not turngate's");
      expect(await postgres.sql(url, "SELECT count(*) FROM pg_tables WHERE schemaname = 'turngate'")).toBe("1");
    }
  });

  test("a wrong password, a dead port or a malformed URL gives one line without the password", async () => {
    const url = await postgres.newDatabase();
    const probe = createServer().listen(0, "127.0.0.1");
    await once(probe, "listening");
    const dead = Object.assign(new URL(url), { port: (probe.address() as AddressInfo).port }).href;
    await once(probe.close(), "close");
    for (const [bad, cause] of [
      [url.replace(PASSWORD, `${PASSWORD}-wrong`), "password authentication failed"],
      [dead, "ECONNREFUSED"],
      [url.replace(PASSWORD, `${PASSWORD}/#`), "percent-encoded"],
    ]) {
      const error = await refusal(bad);
      expect(error.message).toContain(cause);
      expect(error.message).not.toContain("\n");
      expect(`${error.stack}${error.cause}`).not.toContain(PASSWORD);
    }
  });
});
