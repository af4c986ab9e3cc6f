import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Store, sqliteLayer } from "@turngate/store";
import * as Effect from "effect/Effect";
import { expect, it, onTestFinished } from "vitest";
import { generate } from "./generate.ts";
import { run } from "./run.ts";
import { ModelStore } from "./store.ts";
import { LATER_FEATURES, simulate } from "./testing/simulate.ts";

it("passes three hundred seeds", { timeout: 120_000 }, async () => {
  expect(await simulate(["--seeds", "300", "--only", "queue"])).toEqual({
    code: 0,
    output: expect.stringMatching(/^300 seeds passed: \d{4,} steps, \d{3,} starts/),
  });
});

it("gives a digest that is the same for the same starts, and not for others", { timeout: 120_000 }, async () => {
  const digestOf = async (...args) =>
    (await simulate(["--seeds=15", "--digest", ...args])).output.match(/: (\w{16})$/)[1];
  expect(await digestOf()).toBe(await digestOf());
  expect(await digestOf("--without=cap")).not.toBe(await digestOf());
});

it("draws a seed that lacks a feature the same, whether or not the feature exists", () => {
  const seeds = [1, 2, 3, 4, 5, 6, 7, 8].filter((seed) => !generate(seed).isFleet);
  expect(seeds.length).toBeGreaterThan(0);
  for (const seed of seeds) expect(generate(seed, ["fleet"])).toEqual(generate(seed));
});

it.each([16_522, 22_023, 30_431, 55_899, 64_788])("passes seed %i, which reaches a rare state", (seed) => {
  expect(run(generate(seed, ["tools", "cpu", "stuckIo", ...LATER_FEATURES])).violation).toBeUndefined();
});

it.each([3176, 11_885])("passes seed %i, which reaches a rare state of tools", (seed) => {
  expect(run(generate(seed, LATER_FEATURES)).violation).toBeUndefined();
});

it.each([7186, 10_059, 16_261, 18_016, 32_386, 39_977, 228_232, 1_005_170, 1_008_051, 2_018_688])(
  "passes seed %i, which reaches a rare state of the order",
  (seed) => {
    expect(run(generate(seed, ["budgets"])).violation).toBeUndefined();
  },
);

it.each([
  [4_013_017, "another tenant gets its share of the paced starts beside a parent's endless children"],
  [4_017_183, "a parent's endless children pass an earlier turn when they take the paced starts"],
  [4_022_588, "a tool that may run on any host is refused when all of them are locked"],
  [5_000_124, "a small turn starts behind a large one that was looked at for another's start"],
  [5_005_069, "a turn that is made interactive has waited since it was submitted"],
  [5_013_103, "a child passes its own tenant's earlier turn, though it passes another tenant's too"],
  [6_062_692, "a child is refused a route whose holder waits for a turn behind it on its thread"],
  [10_045_203, "a turn that waits for a reserved quota is not passed by starts on its host"],
])("passes seed %i: %s", (seed) => {
  expect(run(generate(seed)).violation).toBeUndefined();
});

it("stops when its minutes are up", async () => {
  expect((await simulate(["--minutes", "0.002"])).output).toMatch(/^\d+ seeds passed/);
});

it.each(["--seeds=0", "--seed=1.5", "--minutes=soon", "--speed=2", "--without=luck", "--only=mars"])(
  "refuses %s in one line",
  async (argument) => {
    const { code, output } = await simulate([argument]);
    expect(code).toBe(2);
    expect(output.split("\n")).toEqual([expect.stringContaining(argument.split("=")[0])]);
  },
);

it.each([1, 2, 3, 4, 5])(
  "loads from SQLite what it loads from the model, after each commit of seed %i",
  async (seed) => {
    const dataDir = mkdtempSync(join(tmpdir(), "turngate-simulation-"));
    onTestFinished(() => rmSync(dataDir, { recursive: true, force: true }));
    const commits = [];
    class Recording extends ModelStore {
      commit(changes) {
        super.commit(changes);
        commits.push([JSON.parse(JSON.stringify(changes)), this.load()]);
      }
    }
    expect(run(generate(seed), new Recording()).violation).toBeUndefined();
    await Effect.gen(function* () {
      const store = yield* Store;
      for (const [changes, { turns, entries }] of commits) {
        yield* store.commit(changes);
        const loaded = yield* store.load;
        expect([loaded.turns, new Map(loaded.entries)]).toEqual([turns, new Map(entries)]);
      }
    }).pipe(Effect.provide(sqliteLayer({ dataDir, durability: "process" })), Effect.runPromise);
  },
);
