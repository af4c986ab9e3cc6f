import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { get } from "node:https";
import { connect } from "node:net";
import { join } from "node:path";
import { connectGate } from "@turngate/gate";
import { expect, onTestFinished, test, vi } from "vitest";
import { forwardTo } from "../fleet/forward.ts";
import { makeDataDir, serve } from "../testing/harness.ts";
import { checkExposure } from "./tls.ts";

const ADDRESS = "127.0.0.1";

async function makeCertificate() {
  const cwd = await makeDataDir();
  const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=gate";
  const files = `-addext subjectAltName=IP:${ADDRESS} -keyout key.pem -out cert.pem`;
  execFileSync("openssl", `${request} ${files}`.split(" "), { cwd, stdio: "ignore" });
  return { cert: join(cwd, "cert.pem"), key: join(cwd, "key.pem"), port: 0 };
}

test.each(["0.0.0.0", "::", "192.0.2.1", "gate.invalid"])("case 105: plain HTTP on %s must be chosen", (address) => {
  expect(() => checkExposure(address, undefined, false)).toThrow(/in clear.*--tls-cert.*--plain-http/);
  expect(() => checkExposure(address, undefined, true)).not.toThrow();
  expect(() => checkExposure(address, { cert: "c", key: "k" }, false)).not.toThrow();
});

test("case 105: a server refuses that before it listens or joins a fleet", async () => {
  await expect(serve({ listen: "192.0.2.1" })).rejects.toThrow(/^listen .* in clear/);
  const fleet = { store: "unused", advertise: "http://192.0.2.1:7717" };
  await expect(serve({ fleet })).rejects.toThrow(/^advertise .* in clear/);
  await expect(serve({ fleet, plainHttp: true })).rejects.toThrow(/^store/);
});

test("case 105: with a certificate it serves HTTPS, and plain HTTP on loopback, and closes both", async () => {
  const tls = await makeCertificate();
  const server = await serve({ listen: ADDRESS, tls });
  const options = { ca: readFileSync(tls.cert), headers: server.headers, agent: false };
  const [stream] = await once(get(`${server.tlsUrl}/v1/events`, options), "response");
  expect(
    String(
      await once(
        stream.on("error", () => undefined),
        "data",
      ),
    ),
  ).toContain("snapshot");
  expect((await server.client("GET", "/v1/status")).status).toBe(200);
  const stalled = connect(Number(new URL(server.tlsUrl).port), ADDRESS).on("error", () => undefined);
  await once(stalled.resume(), "connect");
  await Promise.all([server.close(), new Promise((closed) => stalled.on("close", closed))]);
});

test("case 105: no token goes to a server that is not verified, whatever Node is told", async () => {
  const { tlsUrl: url, tokens } = await serve({ listen: ADDRESS, tls: await makeCertificate() });
  vi.stubEnv("NODE_TLS_REJECT_UNAUTHORIZED", "0");
  onTestFinished(() => void vi.unstubAllEnvs());
  await expect(connectGate({ url, token: tokens.client })).rejects.toThrow(/SELF_SIGNED.*NODE_EXTRA_CA_CERTS/);
  const route = forwardTo(url, () => tokens.operator, { name: "birch" });
  onTestFinished(route.close);
  await expect(route.transport.call("status", {})).rejects.toThrow(/self.signed/);
});

test("case 105: a follower's token does not go in clear because the leader chose that", async () => {
  // Were the refusal missing, the lack of a token would still keep this from connecting.
  const token = () => expect.unreachable();
  const route = forwardTo("http://192.0.2.1:7717", token, { name: "birch" });
  await expect(route.transport.call("status", {})).rejects.toThrow(/in clear.*--plain-http/);
});

test("a certificate that cannot be used is named", async () => {
  const [tls, other] = [await makeCertificate(), await makeCertificate()];
  await expect(serve({ tls: { ...tls, key: undefined } })).rejects.toThrow(/^tls.key is missing/);
  await expect(serve({ tls: { ...tls, cert: `${tls.cert}.gone` } })).rejects.toThrow(/^tls.cert .*ENOENT/);
  await expect(serve({ tls: { ...tls, key: other.key } })).rejects.toThrow(/its own unencrypted key/);
  await expect(serve({ tls: { ...tls, port: 70_000 } })).rejects.toMatchObject({ field: "tls.port" });
});
