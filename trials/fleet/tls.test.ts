import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { hasPostgres, PASSWORD, startPostgres } from "../../packages/store/src/testing/postgres.mjs";
import { BARE_ENVIRONMENT, CLI } from "../gateway/built-server.mjs";
import { Host } from "./host.mjs";

test.runIf(hasPostgres())("case 105: a fleet works with every link verified", { timeout: 120_000 }, async () => {
  const folder = mkdtempSync(join(tmpdir(), "turngate-fleet-tls-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  const [cert, key] = [join(folder, "cert.pem"), join(folder, "key.pem")];
  const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=fleet";
  const files = ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", cert];
  execFileSync("openssl", [...request.split(" "), ...files], { stdio: "ignore" });
  const postgres = await startPostgres({
    "server.crt": readFileSync(cert),
    "server.key": readFileSync(key),
    "postgresql.auto.conf": "ssl = on",
    "pg_hba.conf": "hostssl all all 127.0.0.1/32 scram-sha-256\n",
  });
  onTestFinished(() => postgres.close());
  const store = `${await postgres.newDatabase()}?sslmode=verify-full&sslrootcert=${cert}`;
  const trusting = { NODE_EXTRA_CA_CERTS: cert };

  async function start(name, env) {
    mkdirSync(join(folder, name));
    const host = new Host(name, join(folder, name), store, env);
    onTestFinished(() => host.kill());
    await host.start("--tls-cert", cert, "--tls-key", key, "--tls-port", "0");
    return host;
  }
  const [ash, birch] = [await start("ash", trusting), await start("birch", trusting)];
  const leaderUrl = await postgres.sql(store, "SELECT leader_url FROM turngate.fleet");
  expect(leaderUrl).toMatch(/^https:/);
  expect(await birch.api("POST", "/turns", { id: "a" })).toMatchObject({ host: "birch" });

  const client = {
    ...BARE_ENVIRONMENT,
    ...trusting,
    TURNGATE_URL: leaderUrl,
    TURNGATE_TOKEN: ash.read("client.token"),
  };
  const ran = spawnSync(process.execPath, [CLI, "run", "--", "echo", "over TLS"], { env: client, encoding: "utf8" });
  expect(ran).toMatchObject({ status: 0, stdout: "over TLS\n" });

  const refusal = await start("cedar", {}).catch(({ message }) => message);
  expect(refusal).toMatch(/exited with 1: .*self.signed certificate/s);

  await ash.kill();
  expect(await birch.api("GET", "/turns/a")).toMatchObject({ id: "a" });

  const kept = [ash, birch].flatMap((host) => readdirSync(host.dataDir).map((file) => host.read(file)));
  const status = JSON.stringify(await birch.api("GET", "/status"));
  expect([ash.output, birch.output, refusal, status, ...kept].join()).not.toContain(PASSWORD);
});
