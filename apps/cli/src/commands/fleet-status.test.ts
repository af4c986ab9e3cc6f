import { join } from "node:path";
import { expect } from "vitest";
import { hasPostgres, startPostgres } from "../../../../packages/store/src/testing/postgres.mjs";
import { test, until } from "../testing/sandbox.ts";

test.skipIf(!hasPostgres())(
  "status, doctor and run's notice tell the hosts of a fleet apart",
  { timeout: 120_000 },
  async ({ box, onTestFinished }) => {
    const postgres = await startPostgres();
    onTestFinished(() => postgres.close());
    const store = ["--store", await postgres.newDatabase()];
    const onBirch = ["--data-dir", join(box.dir, "birch")];
    await box.serve(...store, "--host-name", "alder", "--max-running", "3");
    const birch = await box.serve(...store, "--host-name", "birch", ...onBirch);
    await until(async () => (await box.status()).hosts.filter(({ silent }) => !silent).length === 2);

    expect(await box.cli("run", "true")).toMatchObject({ code: 0, stderr: "" });
    const unlimited = await box.cli("run", ...onBirch, "true");
    expect(unlimited).toMatchObject({ code: 0, stderr: expect.stringMatching(/^turngate: No control is on.*\n$/) });

    expect(await box.cli("settings", "set", "hosts.birch.maxRunningTurns=5")).toMatchObject({ code: 0 });
    const job = await box.job("far", { flags: onBirch });
    await job.running();
    for (const command of ["status", "doctor"]) {
      const { stdout } = await box.cli(command, ...onBirch);
      expect(stdout).toMatch(/^alder +leader +0 of 3 .*\nbirch +follower +1 of 5 /m);
    }
    expect((await box.cli("status")).stdout).toMatch(new RegExp(`^${job.id} +birch +running `, "m"));

    birch.signalGroup("SIGKILL");
    await until(async () => (await box.status()).hosts[1]?.silent);
    expect((await box.cli("status")).stdout).toMatch(/^birch +silent /m);
  },
);
