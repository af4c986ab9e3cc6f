import { copyFileSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Turn } from "@turngate/contracts";
import { describe, expect } from "vitest";
import { hasPostgres, startPostgres } from "../../../../packages/store/src/testing/postgres.mjs";
import { fakeHost } from "../testing/fake-host.ts";
import { test, until } from "../testing/sandbox.ts";

const FOLDER = new URL("../testing/releases/", import.meta.url);
const VERSIONS = readdirSync(FOLDER).flatMap((name) => /^(.+)\.db$/.exec(name)?.[1] ?? []);
const pretend = (date: string) => ({ NODE_OPTIONS: `--import=${new URL("pretend.mjs", FOLDER)}`, PRETEND_DATE: date });

describe.each(VERSIONS)("the store that %s wrote", (version) => {
  const kept = (extension: string) => new URL(`${version}.${extension}`, FOLDER);
  const said = JSON.parse(readFileSync(kept("json"), "utf8"));
  const restore = (dataDir: string) => {
    mkdirSync(dataDir);
    copyFileSync(kept("db"), join(dataDir, "turngate.db"));
  };

  for (const engine of ["SQLite", "PostgreSQL"]) {
    // History is pruned and leases lapse by the date, so the server is told that it is still that day.
    test.skipIf(engine === "PostgreSQL" && !hasPostgres())(
      `opens whole in ${engine}`,
      async ({ box, onTestFinished }) => {
        const flags = ["serve", "--port", "0", ...fakeHost(box.dir).flags];
        if (engine === "SQLite") restore(box.dataDir);
        else {
          const postgres = await startPostgres();
          onTestFinished(() => postgres.close());
          const url = await postgres.newDatabase();
          await postgres.sql(url, readFileSync(kept("sql"), "utf8"));
          flags.push("--store", url);
        }
        await box.start(flags, pretend(said.date)).prints("Controls:");

        expect((await box.turns()).map(({ id }) => id)).toEqual(said.turns.map(({ id }: Turn) => id));
        // Why a turn waits is worked out, not stored, and its waits go on growing.
        for (const { waitingOn: _why, canStartNow: _can, waitedMs, ...turn } of said.turns) {
          const now = await box.api<Turn>("GET", `/v1/turns/${turn.id}`);
          expect(now).toMatchObject(turn);
          if (turn.state !== "ended") continue;
          // Release 0.1 showed no waits, and the migration works them out from its times.
          const unknown = Date.parse(turn.startedAt ?? turn.endedAt) - Date.parse(turn.submittedAt);
          expect(now.waitedMs).toEqual(waitedMs ?? (unknown > 0 ? { unknown } : {}));
        }
        const found = await box.api("GET", "/v1/turns?parentId=suspended&kind=turn&search=CHILD");
        expect(found).toMatchObject({ turns: [{ id: "running" }] });
        expect(await box.api("GET", "/v1/settings")).toMatchObject(said.settings);
        const [{ provider, model, until: end }] = said.cooldowns;
        const { cooldowns } = await box.api<typeof said>("GET", "/v1/cooldowns");
        expect(cooldowns).toMatchObject([{ provider, model }]);
        expect(Math.abs(Date.parse(cooldowns[0].until) - Date.parse(end))).toBeLessThan(120_000);
        expect((await box.status()).quotas.find(({ name }) => name === "metered")?.tokensAvailable).toBeLessThan(1);

        // A turn of the learned profile is promised the stored peak, with 5% to spare.
        const [, peak] = /profile\\nbuilder"', '\[\[(\d+)/.exec(readFileSync(kept("sql"), "utf8")) ?? [];
        await box.api("PATCH", "/v1/settings", { paceByHostLoad: true });
        const promised = async () => (await until(async () => (await box.status()).hosts[0]?.memory)).promisedBytes;
        const before = await promised();
        await box.api("POST", "/v1/turns", { profile: "builder", startNow: true });
        expect((await promised()) - before).toBeCloseTo(Number(peak) * 1.05, -1);
      },
    );
  }

  test("still has its settings and its worker's turns ten years on", async ({ box }) => {
    restore(box.dataDir);
    const later = new Date(Date.parse(said.date) + 3650 * 86_400_000).toISOString();
    await box.start(["serve", "--port", "0"], pretend(later)).prints("Controls:");
    expect(await box.api("GET", "/v1/settings")).toMatchObject(said.settings);
    for (const { id, payload } of said.turns.filter(({ worker }: Turn) => worker !== null)) {
      expect(await box.api("GET", `/v1/turns/${id}`)).toMatchObject({ outcome: null, payload });
    }
    expect(await box.api("GET", "/v1/cooldowns")).toEqual({ cooldowns: [] });
  });
});
