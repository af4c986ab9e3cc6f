import { spawn } from "node:child_process";
import { once } from "node:events";
import {
  chmodSync,
  copyFileSync,
  existsSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Worker } from "node:worker_threads";
import * as Effect from "effect/Effect";
import { afterAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { rowsOf } from "../rows.ts";
import { Store } from "../store.ts";
import { changes, ended, range, waiting } from "../testing/records.ts";
import { failure, open, run, storeSuite } from "../testing/store-suite.ts";
import { connect, Database } from "./database.ts";
import { openSqlite } from "./driver.ts";
import { storageFailure } from "./failures.ts";
import { sqliteLayer } from "./layer.ts";
import { unusableDirectory } from "./ownership.ts";

const root = mkdtempSync(join(tmpdir(), "turngate-store-"));
afterAll(() => rmSync(root, { recursive: true, force: true }));

function place(durability: "process" | "full" = "process") {
  const dataDir = mkdtempSync(join(root, "data-"));
  return { dataDir, file: join(dataDir, "turngate.db"), layer: sqliteLayer({ dataDir, durability }) };
}

const refusal = (dataDir: string, durability: "process" | "full" = "process") =>
  failure(Effect.provide(Store, sqliteLayer({ dataDir, durability })));
const exec = (file: string, sql: string) => openSqlite(file).exec(sql).close();

describe.each(["process", "full"] as const)("a large commit at durability %s", (durability) => {
  const turns = range(1, 3500).map((seq) => waiting(seq));

  test("lets the process do other work, and is seen by no reader until it is whole", async () => {
    const { layer, file } = place(durability);
    const store = await open(layer);
    const reader = openSqlite(file, { readonly: true });
    onTestFinished(() => void reader.close());
    const seen = [];
    let seenBeforeLastRow = [];
    const last = {
      toJSON() {
        seenBeforeLastRow = [...seen];
        return 1;
      },
    };
    let look = setImmediate(function count() {
      seen.push(reader.prepare("SELECT count(*) FROM turns").pluck().get());
      look = setImmediate(count);
    });
    await run(store.commit(changes({ added: turns, entries: [["key", last]] })));
    clearImmediate(look);
    expect(seenBeforeLastRow).toEqual([0, 0, 0, 0]);
    expect(await run(store.load)).toEqual({ turns, entries: [["key", 1]] });
  });

  test("leaves nothing if its last part fails", async () => {
    const store = await open(place(durability).layer);
    const error = await failure(store.commit(changes({ added: turns, entries: [["key", 1n]] })));
    expect(error.code).toBe("storage_failed");
    await run(store.commit(changes({ added: [waiting(1)] })));
    expect(await run(store.load)).toEqual({ turns: [waiting(1)], entries: [] });
  });
});

describe.each(["process", "full"] as const)("at durability %s", (durability) => {
  storeSuite(() => place(durability).layer);

  test("find and payloads answer without waiting, and see the last commit", async () => {
    const store = await open(place(durability).layer);
    for (const seq of [1, 2]) {
      const commit = store.commit(changes({ added: [waiting(seq)], payloads: [[seq, "{}"]] }));
      await (durability === "process" ? Effect.runSync(commit) : run(commit));
      expect(Effect.runSync(store.find([`turn-${seq}`]))).toEqual([waiting(seq)]);
      expect(Effect.runSync(store.payloads([seq]))).toEqual([[seq, "{}"]]);
    }
  });

  test("commits go on while a list is held up, and when its thread dies", async () => {
    const store = await open(place(durability).layer);
    const started = once(process, "worker");
    await run(store.list({ afterSeq: 0, limit: 9 }));
    const [lister] = (await started) as [Worker];
    vi.spyOn(lister, "postMessage").mockImplementationOnce(() => {});
    const held = failure(store.list({ afterSeq: 0, limit: 9 }));
    await run(store.commit(changes({ added: [waiting(1)] })));
    await lister.terminate();
    expect((await held).code).toBe("storage_failed");
    await run(store.commit(changes({ added: [waiting(2)] })));
    expect(await run(store.list({ afterSeq: 0, limit: 9 }))).toEqual([waiting(1), waiting(2)]);
  });

  test("a damaged record in the history fails only the list that meets it", async () => {
    const { file, layer } = place(durability);
    const store = await open(layer);
    await run(store.commit(changes({ added: [ended(waiting(1), 1)] })));
    exec(file, "UPDATE turns SET progress = '{'");
    expect((await failure(store.list({ afterSeq: 0, limit: 9 }))).message).toMatch(/is damaged.*not valid JSON/);
    await run(store.commit(changes({ added: [waiting(2)] })));
    expect(await run(store.list({ afterSeq: 1, limit: 9 }))).toEqual([waiting(2)]);
    await store.close();
    expect(existsSync(`${file}-wal`)).toBe(false);
  });
});

describe("the data directory", () => {
  test("keeps the database and its log private, even where others may enter", async () => {
    const { dataDir, file, layer } = place();
    chmodSync(dataDir, 0o1777);
    await run((await open(layer)).commit(changes({ added: [waiting(1)] })));
    expect([file, `${file}-wal`].map((path) => statSync(path).mode & 0o777)).toEqual([0o600, 0o600]);
    expect(statSync(dataDir).mode & 0o7777).toBe(0o1777);
  });

  test("is made private if it exists already, as is a database that was put there", async () => {
    const { dataDir, file, layer } = place();
    writeFileSync(file, "");
    chmodSync(file, 0o644);
    chmodSync(dataDir, 0o775);
    await run((await open(layer)).commit(changes({ added: [waiting(1)] })));
    expect([dataDir, file, `${file}-wal`].map((path) => statSync(path).mode & 0o777)).toEqual([0o700, 0o600, 0o600]);
  });

  test("is not blamed for a binary that is missing or does not load", () => {
    const { dataDir } = place();
    const broken = join(dataDir, "better_sqlite3.node");
    writeFileSync(broken, "not a binary");
    const bindings = createRequire(createRequire(import.meta.url).resolve("better-sqlite3"))("bindings");
    const loads = [
      () => openSqlite(":memory:", { nativeBinding: broken }),
      () => createRequire(import.meta.url)("better-sqlite3-left-out"),
      () => bindings({ bindings: "absent.node", module_root: dataDir }),
    ];
    for (const load of loads) {
      const error = Effect.runSync(Effect.flip(Effect.try({ try: load, catch: (cause) => cause })));
      expect(unusableDirectory(dataDir, error).message).toMatch(/^SQLite's binary.*Install turngate again[^\n]*$/);
    }
  });

  test("is created private, and has one owner within a process", async () => {
    const dataDir = join(place().dataDir, "a", "b");
    await open(sqliteLayer({ dataDir }));
    expect(statSync(dataDir).mode & 0o777).toBe(0o700);
    expect(await refusal(dataDir)).toMatchObject({ code: "locked", message: expect.stringContaining("this one") });
  });

  test("is freed by kill -9, which loses no commit", async () => {
    const { dataDir, layer } = place();
    const script = `await import(${JSON.stringify(new URL("../testing/owner.ts", import.meta.url).href)})`;
    const owner = spawn(
      process.execPath,
      ["--import", import.meta.resolve("tsx"), "--input-type=module", "-e", script, dataDir],
      {
        stdio: ["ignore", "pipe", "inherit"],
      },
    );
    onTestFinished(() => void owner.kill("SIGKILL"));
    await once(owner.stdout, "data");
    const error = await refusal(dataDir);
    expect(error.code).toBe("locked");
    expect(error.message).toContain(`process ${owner.pid}.`);
    owner.kill("SIGKILL");
    await once(owner, "exit");
    expect((await run((await open(layer)).load)).turns).toEqual([waiting(1)]);
  });

  test("gets a clear error when it cannot be one", async () => {
    const { file } = place();
    writeFileSync(file, "");
    expect((await refusal(file)).message).toMatch(/^Cannot use .* as the data directory \(EEXIST.*Choose/);
  });
});

describe("a file that is refused stays untouched", () => {
  const replace = (file: string, sql: string) => {
    rmSync(file);
    exec(file, sql);
  };
  const newerInLog = (file: string) => {
    copyFileSync(file, `${file}.live`);
    const writer = openSqlite(`${file}.live`).exec("PRAGMA user_version = 999");
    copyFileSync(`${file}.live-wal`, `${file}-wal`);
    writer.close();
  };
  test.each<[string, RegExp, (file: string) => unknown]>([
    ["newer", /newer turngate.*Upgrade/, (file) => exec(file, "PRAGMA user_version = 999")],
    ["newer, only in its log", /newer turngate/, newerInLog],
    ["another program's", /not a turngate database.*Move/, (file) => replace(file, "CREATE TABLE notes (text)")],
    ["text", /not a turngate database/, (file) => writeFileSync(file, "notes\n".repeat(999))],
    ["one byte", /not a turngate database/, (file) => writeFileSync(file, "x")],
    ["cut short", /damaged.*backup/, (file) => truncateSync(file, 8192)],
    ["overwritten inside", /damaged/, (file) => writeFileSync(file, readFileSync(file).fill(7, 4096, 8192))],
    ["short of a table", /damaged/, (file) => exec(file, "DROP TABLE payloads")],
  ])("%s", async (_name, message, spoil) => {
    const { dataDir, file } = place();
    connect(file, "process").close();
    spoil(file);
    const before = readFileSync(file);
    const error = await refusal(dataDir);
    expect(error).toMatchObject({ code: "unusable_store", message: expect.stringMatching(message) });
    expect(error.message).toContain(file);
    expect(readFileSync(file).equals(before)).toBe(true);
  });

  test("by the writer's thread too, and the directory is given back", async () => {
    const { dataDir, file, layer } = place();
    exec(file, "CREATE TABLE notes (text)");
    const before = readFileSync(file);
    expect((await refusal(dataDir, "full")).code).toBe("unusable_store");
    expect(readFileSync(file).equals(before)).toBe(true);
    rmSync(file);
    expect((await run((await open(layer)).load)).turns).toEqual([]);
  });
});

describe("recovery", () => {
  test("a full database names the cause, and takes the same commit once there is room", () => {
    const { file } = place();
    const db = connect(file, "full");
    onTestFinished(() => void db.close());
    expect(db.pragma("synchronous")).toEqual([{ synchronous: 2 }]);
    const database = new Database(db);
    const large = rowsOf(changes({ added: [waiting(1)], payloads: [[1, `"${"x".repeat(200_000)}"`]] }));
    db.pragma("max_page_count = 10");
    const commit = Effect.try({ try: () => database.commit(large), catch: (cause) => storageFailure(file, cause) });
    expect(Effect.runSync(Effect.flip(commit))).toMatchObject({
      code: "storage_failed",
      message: expect.stringMatching(/disk is full.*Free/),
    });
    db.pragma("max_page_count = 1000");
    database.commit(large);
    expect(database.liveAfter(0)).toEqual([waiting(1)]);
  });

  test("a dead thread fails the call in flight, keeps the directory, and is replaced", async () => {
    const { dataDir, layer } = place("full");
    const started = once(process, "worker");
    const store = await open(layer);
    const [worker] = (await started) as [Worker];
    await run(store.commit(changes({ added: [waiting(1)] })));
    void worker.terminate();
    const next = store.commit(changes({ entries: [["a", 1]] }));
    expect((await failure(next)).code).toBe("storage_failed");
    expect((await refusal(dataDir)).code).toBe("locked");
    await run(next);
    expect(await run(store.load)).toEqual({ turns: [waiting(1)], entries: [["a", 1]] });
  });

  test("a statement that failed to prepare works once its cause is gone", async () => {
    const { file, layer } = place();
    const store = await open(layer);
    exec(file, "ALTER TABLE payloads RENAME TO aside");
    await run(store.load);
    expect((await failure(store.payloads([1]))).code).toBe("storage_failed");
    exec(file, "ALTER TABLE aside RENAME TO payloads");
    expect(await run(store.payloads([1]))).toEqual([]);
  });
});

describe("size on disk", () => {
  test("large payloads are pruned a few at a time", async () => {
    const store = await open(place().layer);
    const added = range(1, 6).map((seq) => ended(waiting(seq), seq));
    await run(store.commit(changes({ added, payloads: added.map(({ seq }) => [seq, `"${"x".repeat(2 ** 20)}"`]) })));
    expect(await run(store.prune({ part: "turns", endedBeforeWallMs: 99, keep: 0 }))).toEqual({
      count: 2,
      oldestEndedWallMs: 5,
    });
  });

  test("the log shrinks after a reader that pinned it has gone", async () => {
    const { file, layer } = place();
    const store = await open(layer);
    const json = `"${"x".repeat(250_000)}"`;
    const add = (seq: number) => run(store.commit(changes({ added: [waiting(seq)], payloads: [[seq, json]] })));
    const reader = openSqlite(file, { readonly: true }).exec("BEGIN; SELECT count(*) FROM turns");
    for (const seq of range(1, 80)) await add(seq);
    expect(statSync(`${file}-wal`).size).toBeGreaterThan(20_000_000);
    reader.close();
    for (const seq of range(81, 3)) await add(seq);
    expect(statSync(`${file}-wal`).size).toBeLessThanOrEqual(16 * 1024 * 1024);
  });

  test("the file levels off under steady churn", async () => {
    const { file, layer } = place();
    const store = await open(layer);
    const reader = openSqlite(file, { readonly: true });
    const pages: number[] = [];
    for (const round of range(0, 30)) {
      const added = range(100_000 + round * 500, 500).map((seq) => waiting(seq));
      await run(store.commit(changes({ added, payloads: added.map(({ seq }) => [seq, "[1,2,3]"]) })));
      await run(store.commit(changes({ updated: added.map((turn) => ended(turn, turn.seq)) })));
      await run(store.prune({ part: "turns", endedBeforeWallMs: 0, keep: 1000 }));
      pages.push(reader.pragma("page_count", { simple: true }) as number);
    }
    reader.close();
    expect(pages[29]).toBeLessThanOrEqual(Number(pages[9]) * 1.1);
  });
});
