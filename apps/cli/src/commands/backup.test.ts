import { copyFileSync, mkdirSync, readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { openSqlite } from "../../../../packages/store/src/sqlite/driver.ts";
import { test, until } from "../testing/sandbox.ts";

const MIB = 1024 * 1024;

test("a copy made under churn restores whole", async ({ box }) => {
  const server = await box.serve("--max-running", "3");
  let submitted = 0;
  let churning = true;
  const churn = (async () => {
    for (; churning && submitted < 5000; submitted++) {
      const id = `t${submitted}`;
      await box.api("POST", "/v1/turns", { id, worker: "w", payload: { id } });
      if (submitted % 2 === 0) await box.api("POST", `/v1/turns/${id}/cancel`, {});
    }
  })();
  await until(() => submitted >= 20);
  const before = submitted;
  const result = await box.cli("backup", "copy.db");
  churning = false;
  await churn;
  expect(result).toMatchObject({ code: 0, stderr: "" });
  const count = Number(/Turns: (\d+)/.exec(result.stdout)?.[1]);
  expect(count).toBeGreaterThanOrEqual(before);
  expect(readdirSync(box.dir).sort()).toEqual(["copy.db", "data"]);
  expect(statSync(join(box.dir, "copy.db")).mode & 0o777).toBe(0o600);

  server.signalGroup("SIGKILL");
  await server.done;
  rmSync(box.dataDir, { recursive: true });
  mkdirSync(box.dataDir);
  copyFileSync(join(box.dir, "copy.db"), join(box.dataDir, "turngate.db"));
  await box.serve();
  expect(await box.api("GET", "/v1/settings")).toMatchObject({ maxRunningTurns: 3 });
  for (let n = 0; n < count; n++) {
    const turn = await box.api("GET", `/v1/turns/t${n}`);
    expect(turn.payload).toEqual({ id: `t${n}` });
    // The copy may fall between the last turn's submit and its cancel.
    if (n < count - 1) expect(turn.state).toBe(n % 2 === 0 ? "ended" : "waiting");
  }
  await expect(box.api("GET", `/v1/turns/t${count}`)).rejects.toThrow("not_found");
});

test("a killed server's log is in the copy, and nothing is replaced unasked", async ({ box }) => {
  const refuses = async (cause: string, args: string[], env = {}) => {
    const { code, stderr } = await box.start(["backup", ...args], env).done;
    expect({ code, lines: stderr.trim().split("\n") }).toEqual({ code: 2, lines: [expect.stringContaining(cause)] });
  };
  await refuses("no database", ["copy.db"]);
  const server = await box.serve();
  await box.api("POST", "/v1/turns", { worker: "w" });
  server.signalGroup("SIGKILL");
  await server.done;

  box.write("turngate.db", "precious");
  box.write("open.db-wal", "");
  await refuses("--force", ["."]);
  await refuses("data directory itself", ["data", "--force"]);
  await refuses("Create it first", ["missing/"]);
  await refuses("left open", ["open.db", "--force"]);
  await refuses("pg_dump", ["copy.db"], { TURNGATE_STORE: "postgres://127.0.0.1/unused" });
  await refuses("--data-dir", ["copy.db"], { TURNGATE_URL: "http://127.0.0.1:9", TURNGATE_DATA_DIR: "" });
  expect(box.read("turngate.db")).toBe("precious");
  expect((await box.cli("backup", ".", "--force")).stdout).toContain("turngate.db. Turns: 1 (1 live)");
  expect(box.read("turngate.db")).toMatch(/^SQLite format 3/);

  rmSync(join(box.dataDir, "turngate.db"));
  await refuses("pg_dump", ["copy.db"]);
});

test("turns start while a reader pins the log, which shrinks once it has gone", async ({ box }) => {
  await box.serve();
  const logBytes = () => statSync(join(box.dataDir, "turngate.db-wal")).size;
  const cycle = async () => {
    const { id, state } = await box.api("POST", "/v1/turns", { payload: "x".repeat(200_000) });
    expect(state).toBe("running");
    await box.api("POST", `/v1/turns/${id}/finish`, {});
  };
  const reader = openSqlite(join(box.dataDir, "turngate.db"), { readonly: true });
  try {
    reader.exec("BEGIN; SELECT count(*) FROM turns");
    for (let n = 0; n < 100; n++) await cycle();
    expect(logBytes()).toBeGreaterThan(19 * MIB);
  } finally {
    reader.close();
  }
  for (let n = 0; n < 3; n++) await cycle();
  expect(logBytes()).toBeLessThanOrEqual(16 * MIB);
});
