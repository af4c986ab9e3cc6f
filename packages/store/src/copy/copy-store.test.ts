import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Changes } from "@turngate/contracts";
import * as Effect from "effect/Effect";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { connectFleet } from "../postgres/fleet-database.ts";
import { openSqlite } from "../sqlite/driver.ts";
import { sqliteLayer } from "../sqlite/layer.ts";
import { hasPostgres, startPostgres } from "../testing/postgres.mjs";
import { changes, ended, range, waiting, withProgress } from "../testing/records.ts";
import { open, run } from "../testing/store-suite.ts";
import { copyStore } from "./copy-store.ts";

vi.setConfig({ testTimeout: 120_000, hookTimeout: 120_000 });

async function stoppedStore(content: Partial<Changes>) {
  const dataDir = mkdtempSync(join(tmpdir(), "turngate-copy-"));
  onTestFinished(() => rmSync(dataDir, { recursive: true, force: true }));
  const store = await open(sqliteLayer({ dataDir, durability: "process" }));
  await run(store.commit(changes(content)));
  await store.close();
  return { dataDir, file: join(dataDir, "turngate.db") };
}

const history = range(3, 2500).map((seq) => ended(waiting(seq, { label: "a\0\ud800" }), seq));

function contentOn(host: string, hostKey: string) {
  const started = (seq: number, instance: string) => {
    const turn = waiting(seq, { worker: "w", host });
    const reservation = { scopes: ["pool\nold", hostKey], untilMs: 1, lapses: 0 };
    const more = { tenant: "old", priority: "background", label: "edited", waitedMs: { capacity: 5 } } as const;
    return withProgress(turn, { state: "running", host, instance, reservation, ...more });
  };
  return {
    added: [started(1, host), started(2, "chosen"), ...history],
    payloads: range(1, 30).map((seq): [number, string] => [seq, `"${"é".repeat(100_000 + seq)}"`]),
    entries: [
      [hostKey, { evicted: [["turn-3", { pid: 7, startTime: "1" }, 9]] }],
      ["settings", { hosts: { [host]: { maxRunningTurns: 3 } } }],
      [
        "unreported",
        [
          ["w", host, "x"],
          ["w", "chosen", "y"],
        ],
      ],
    ] as Changes["entries"],
  };
}

describe.skipIf(!hasPostgres())("copyStore", () => {
  let postgres: Awaited<ReturnType<typeof startPostgres>>;
  beforeAll(async () => {
    postgres = await startPostgres();
  });
  afterAll(() => postgres.close());

  test("copies many batches whole, renames the host, and leaves the source as it was", async () => {
    const { dataDir, file } = await stoppedStore(contentOn("old", "host\n"));
    const before = readFileSync(file);
    const to = await postgres.newDatabase();
    expect(await copyStore({ dataDir, to, hostName: "new" })).toMatchObject({ turns: 2502, live: 2, payloads: 30 });
    expect(readFileSync(file).equals(before)).toBe(true);

    const read = Effect.gen(function* () {
      const { store } = (yield* (yield* connectFleet(to)).tryLead({ name: "new", url: "" })) ?? expect.unreachable();
      return {
        added: yield* store.list({ afterSeq: 0, limit: 9999 }),
        payloads: yield* store.payloads(range(1, 99)),
        entries: (yield* store.load).entries,
      };
    });
    expect(await run(Effect.scoped(read))).toEqual(contentOn("new", "host\nnew"));
  });

  test("tokens that were rotated out keep their overlap in the fleet", async () => {
    const { dataDir } = await stoppedStore({});
    const retired = [{ operator: "o".repeat(16), client: "c".repeat(16), untilWallMs: 5 }];
    writeFileSync(join(dataDir, "retired-tokens.json"), JSON.stringify(retired));
    const to = await postgres.newDatabase();
    await copyStore({ dataDir, to, hostName: "a" });
    expect(await run(Effect.scoped(Effect.flatMap(connectFleet(to), (fleet) => fleet.tokens)))).toMatchObject({
      retired,
    });
  });

  test.each([
    [
      "a record that cannot be read",
      "UPDATE turns SET spec = '{' WHERE seq = 2400",
      "is damaged (a stored record is not valid JSON)",
    ],
    ["counts that differ", "UPDATE turns SET ended_wall_ms = NULL WHERE seq = 2400", "nothing was copied"],
  ])("%s leaves the target as it was", async (_, damage, message) => {
    const { dataDir, file } = await stoppedStore({ added: history });
    openSqlite(file).exec(damage).close();
    const to = await postgres.newDatabase();
    await run(Effect.scoped(connectFleet(to)));
    await postgres.sql(to, "INSERT INTO turngate.entries VALUES ('1', '2')");
    await expect(copyStore({ dataDir, to, hostName: "a" })).rejects.toThrow(message);
    expect(await postgres.sql(to, "SELECT (SELECT count(*) FROM turngate.turns), * FROM turngate.entries")).toBe(
      "0|1|2",
    );
  });
});
