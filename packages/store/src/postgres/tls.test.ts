import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import * as Effect from "effect/Effect";
import { afterAll, afterEach, beforeAll, describe, expect, test, vi } from "vitest";
import { hasPostgres, startPostgres } from "../testing/postgres.mjs";
import { run } from "../testing/store-suite.ts";
import { openSession } from "./session.ts";

const outcomeOf = (url: string): Promise<string> =>
  run(
    openSession(url).pipe(
      Effect.flatMap(({ sql }) => sql<{ ssl: boolean }>`SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()`),
      Effect.match({ onSuccess: ([row]) => (row?.ssl ? "encrypted" : "plain"), onFailure: ({ message }) => message }),
      Effect.scoped,
    ),
  );

describe.skipIf(!hasPostgres())("sslmode", () => {
  const folder = mkdtempSync(join(tmpdir(), "turngate-tls-"));
  let postgres: Awaited<ReturnType<typeof startPostgres>>;
  let url: string;
  const at = (database: string, query: string): string =>
    `${url.replace(/\w+$/, database)}?${query.replace("DIR", folder)}`;

  beforeAll(async () => {
    for (const name of ["own", "other"]) {
      const request = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=${name}`;
      const files = `-addext subjectAltName=IP:127.0.0.1 -keyout ${name}.key -out ${name}.crt`;
      execFileSync("openssl", `${request} ${files}`.split(" "), { cwd: folder, stdio: "ignore" });
    }
    postgres = await startPostgres({
      "server.crt": readFileSync(join(folder, "own.crt")),
      "server.key": readFileSync(join(folder, "own.key")),
      "postgresql.auto.conf": "ssl = on",
      "pg_hba.conf": ["hostssl fleet2", "hostnossl fleet3", "host postgres,fleet1"]
        .map((start) => `${start} all 127.0.0.1/32 trust\n`)
        .join(""),
    });
    for (let count = 0; count < 3; count++) url = await postgres.newDatabase();
  });
  afterEach(() => void vi.unstubAllEnvs());
  afterAll(async () => {
    await postgres.close();
    rmSync(folder, { recursive: true });
  });

  const [either, onlyTls, onlyPlain] = ["fleet1", "fleet2", "fleet3"];
  test.each([
    [either, "", /^encrypted/],
    [either, "sslmode=disable", /^plain/],
    [onlyTls, "sslmode=disable", /no encryption/],
    [either, "sslmode=allow", /^plain/],
    [onlyTls, "sslmode=allow", /^encrypted/],
    [either, "sslmode=prefer", /^encrypted/],
    [onlyPlain, "sslmode=prefer", /^plain/],
    [either, "sslmode=prefer&sslrootcert=DIR/other.crt", /^plain/],
    [onlyTls, "sslmode=prefer&sslrootcert=DIR/other.crt", /self.signed.*no encryption/],
    [either, "sslmode=require", /^encrypted/],
    [onlyPlain, "sslmode=require", /SSL encryption/],
    [either, "sslmode=require&sslrootcert=DIR/other.crt", /self.signed/],
    [either, "sslmode=verify-ca&sslrootcert=DIR/own.crt&host=localhost", /^encrypted/],
    [either, "sslmode=verify-ca&sslrootcert=DIR/other.crt", /self.signed/],
    [either, "sslmode=verify-full&sslrootcert=DIR/own.crt", /^encrypted/],
    [either, "sslmode=verify-full&sslrootcert=DIR/own.crt&host=localhost", /does not match/],
  ])("on %s, %j does what psql does", async (database, query, expected) => {
    const outcome = await outcomeOf(at(database, query));
    expect(outcome).toMatch(expected);
    const asked =
      "SELECT CASE WHEN ssl THEN 'encrypted' ELSE 'plain' END FROM pg_stat_ssl WHERE pid = pg_backend_pid()";
    const ofLibpq = await postgres.sql(at(database, query), asked).catch(() => "Could not use");
    expect(outcome.slice(0, ofLibpq.length)).toBe(ofLibpq);
  });

  test.each([
    ["sslmode=verify-ca", /self.signed/],
    ["sslmode=verify-full", /self.signed/],
    ["sslrootcert=system", /self.signed/],
    ["sslrootcert=DIR/other.crt", /self.signed/],
    ["ssl=true", /self.signed/],
    ["sslmode=no-verify", /^encrypted/],
    ["sslmode=required", /^store: sslmode must be one of/],
    ["sslmode=require&sslrootcert=system", /needs sslmode=verify-full/],
    ["sslmode=require&sslrootcert=DIR/missing.crt", /^store: sslrootcert cannot be read/],
  ])("%s never falls back to plain text", async (query, expected) => {
    expect(await outcomeOf(at(either, query))).toMatch(expected);
  });

  test("case 105: the other parameters are obeyed", async () => {
    const query = "dbname=fleet2&application_name=mine&options=-c%20work_mem%3D7MB&connect_timeout=9";
    const asked =
      "SELECT current_database() AS d, current_setting('application_name') AS a, current_setting('work_mem') AS w";
    const rows = await run(
      Effect.scoped(Effect.flatMap(openSession(at(either, query)), ({ sql }) => sql.unsafe(asked))),
    );
    expect(rows).toEqual([{ d: "fleet2", a: "mine", w: "7MB" }]);
  });

  test("the environment gives what the URL does not", async () => {
    vi.stubEnv("PGSSLMODE", "verify-full");
    vi.stubEnv("PGSSLROOTCERT", join(folder, "own.crt"));
    expect(await outcomeOf(at(either, ""))).toBe("encrypted");
    expect(await outcomeOf(at(either, "sslmode=disable"))).toBe("plain");
  });
});
