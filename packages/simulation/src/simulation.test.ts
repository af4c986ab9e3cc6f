import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Store, sqliteLayer } from "@turngate/store";
import * as Effect from "effect/Effect";
import { expect, it, onTestFinished } from "vitest";
import { generate } from "./generate.ts";
import { run } from "./run.ts";
import { simulate } from "./testing/simulate.ts";

it("passes five hundred seeds", { timeout: 120_000 }, async () => {
  expect(await simulate(["--seeds", "500"])).toEqual({
    code: 0,
    output: expect.stringMatching(/^500 seeds passed: \d{4,} steps, \d{4,} starts/),
  });
});

it("stops when its minutes are up", async () => {
  expect((await simulate(["--minutes", "0.002"])).output).toMatch(/^\d+ seeds passed/);
});

it.each(["--seeds=0", "--seed=1.5", "--minutes=soon", "--speed=2"])("refuses %s in one line", async (argument) => {
  const { code, output } = await simulate([argument]);
  expect(code).toBe(2);
  expect(output.split("\n")).toEqual([expect.stringContaining(argument.split("=")[0])]);
});

it.each([1, 2, 3, 4, 5])("takes the same course on SQLite as on the model, from seed %i", async (seed) => {
  const dataDir = mkdtempSync(join(tmpdir(), "turngate-simulation-"));
  onTestFinished(() => rmSync(dataDir, { recursive: true, force: true }));
  const [onModel, onSqlite] = [[], []];
  await run(generate(seed), undefined, onModel);
  const result = await Effect.flatMap(Store, (store) => {
    const real = {
      load: () => Effect.runPromise(store.load),
      commit: (changes) => Effect.runPromise(store.commit(changes)),
    };
    return Effect.promise(() => run(generate(seed), real, onSqlite));
  }).pipe(Effect.provide(sqliteLayer({ dataDir, durability: "process" })), Effect.runPromise);
  expect(result.violation).toBeUndefined();
  expect(onSqlite).toEqual(onModel);
});
