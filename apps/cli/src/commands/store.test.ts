import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Turn } from "@turngate/contracts";
import { afterAll, beforeAll, describe, expect } from "vitest";
import { hasPostgres, PASSWORD, startPostgres } from "../../../../packages/store/src/testing/postgres.mjs";
import { test, until } from "../testing/sandbox.ts";

const stop = (
  server: { signalGroup(signal: NodeJS.Signals): void; done: Promise<unknown> },
  signal: NodeJS.Signals,
) => {
  server.signalGroup(signal);
  return server.done;
};

function expectRefusal(result: { code: number | null; stderr: string }, code: number, cause: string) {
  expect(result).toMatchObject({ code, stderr: expect.stringContaining(cause) });
  expect(result.stderr.trim()).not.toContain("\n");
  expect(result.stderr).not.toContain(PASSWORD);
}

describe.skipIf(!hasPostgres())("store copy", () => {
  let postgres: Awaited<ReturnType<typeof startPostgres>>;
  beforeAll(async () => {
    postgres = await startPostgres();
  });
  afterAll(() => postgres.close());

  test("a fleet carries on where a killed lone server left off", async ({ box }) => {
    const url = await postgres.newDatabase();
    const lone = await box.serve("--max-running", "1");
    const ids = ["done", "running", "z-first", "a-second"];
    for (const id of ids) await box.api("POST", "/v1/turns", { id, payload: { id }, leaseMs: 600_000 });
    await box.api("POST", "/v1/turns/done/finish", { outcome: "completed" });
    const read = (id: string) => box.api("GET", `/v1/turns/${id}`);
    const runs = (id: string) => until(async () => (await read(id)).state === "running");
    await runs("running");
    const essence = ({ id, state, payload, attempt }: Turn) => ({ id, state, payload, attempt });
    const snapshot = async () => ({
      order: (await box.turns()).map(({ id }) => id),
      turns: (await Promise.all(ids.map(read))).map(essence),
      settings: await box.api("GET", "/v1/settings"),
      tokens: ["operator", "client"].map((role) => box.read(`data/${role}.token`)),
    });
    const before = await snapshot();
    expect(before.turns.map(({ payload }) => payload)).toEqual(ids.map((id) => ({ id })));
    expectRefusal(await box.cli("store", "copy", "--to", url), 1, "is in use by process");
    await stop(lone, "SIGKILL");

    const copied = await box.start(["store", "copy", "--host-name", "alpha"], { TURNGATE_STORE: url }).done;
    expect(copied).toMatchObject({ code: 0, stderr: "", stdout: expect.stringContaining("Turns: 4 (3 live)") });
    expect(copied.stdout).not.toContain(PASSWORD);
    expectRefusal(await box.cli("store", "copy", "--to", url), 1, "holds turns already");

    rmSync(box.dataDir, { recursive: true });
    await box.serve("--store", url, "--host-name", "alpha");
    expect(await snapshot()).toEqual(before);
    expect((await box.status()).hosts.map(({ name }) => name)).toEqual(["alpha"]);
    await box.api("POST", "/v1/turns/running/finish", { outcome: "completed" });
    await runs("z-first");
    expect(await read("a-second")).toMatchObject({ state: "waiting", host: "alpha" });
  });

  test("a database that was left behind for a fleet is served only on purpose, and its backup says so", async ({
    box,
  }) => {
    const url = await postgres.newDatabase();
    const backUp = () => box.cli("backup", "copy.db", "--force");
    const warned = { code: 0, stderr: expect.stringContaining("pg_dump") };
    const serveAlone = async () => {
      const server = await box.serve();
      await stop(server, "SIGTERM");
      return (await server.done).stderr;
    };
    expect(await serveAlone()).not.toContain("PostgreSQL");
    await box.cli("store", "copy", "--to", url);
    expect(await backUp()).toMatchObject(warned);

    await expect(serveAlone()).rejects.toThrow(/has moved to PostgreSQL.*delete .*moved-to-fleet/);
    rmSync(join(box.dataDir, "moved-to-fleet"));
    await serveAlone();
    expect(await backUp()).toMatchObject({ code: 0, stderr: "" });

    await box.serve("--store", url);
    expect(await backUp()).toMatchObject(warned);
  });

  test("bad input, a missing source and a live leader are refused", async ({ box }) => {
    const url = await postgres.newDatabase();
    expectRefusal(await box.cli("store", "copy"), 2, "--to");
    expectRefusal(await box.cli("store", "copy", url), 2, "store copy --to");
    expectRefusal(await box.cli("store", "copy", "--to", url, "--host-name", "a\nb"), 2, "--host-name");
    expectRefusal(await box.cli("store", "copy", "--to", url), 2, "there is no");
    expect(existsSync(box.dataDir)).toBe(false);

    await stop(await box.serve(), "SIGTERM");
    await box.serve("--store", url, "--data-dir", join(box.dir, "fleet"));
    expectRefusal(await box.cli("store", "copy", "--to", url), 1, "is leading");
    expect(await postgres.sql(url, "SELECT leader_term FROM turngate.fleet")).toBe("1");
  });
});
