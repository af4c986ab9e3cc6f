import { execFileSync, spawn } from "node:child_process";
import dns from "node:dns";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import * as http from "node:http";
import * as https from "node:https";
import { connect } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { answer, CHAT, serveGateway, USAGE } from "../../testing/provider.ts";

afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

async function portOf(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return server.address().port;
}

/** An upstream whose certificate is its own root. */
async function companyUpstream() {
  const folder = mkdtempSync(join(tmpdir(), "turngate-roots-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const [key, root] = [join(folder, "key"), join(folder, "root.pem")];
  const request =
    "req -x509 -newkey rsa:2048 -nodes -subj /CN=company -addext subjectAltName=IP:127.0.0.1,DNS:provider.test";
  execFileSync("openssl", [...request.split(" "), "-keyout", key, "-out", root], { stdio: "ignore" });
  const identity = { key: readFileSync(key), cert: readFileSync(root) };
  const server = https.createServer(identity, (_, response) => answer(response, 200, USAGE));
  const upstream = { folder, root, identity, connections: 0, port: await portOf(server) };
  server.on("connection", () => upstream.connections++);
  return upstream;
}

const gatewayTo = (upstream, gateway = {}) => serveGateway(() => undefined, { provider: { upstream }, gateway });

test("case 113: a certificate error is named and not retried, and the system's variables fix it", async () => {
  const upstream = await companyUpstream();
  const gate = await gatewayTo(`https://127.0.0.1:${upstream.port}`);
  const reply = await gate.call(CHAT);
  expect([reply.status, reply.headers["x-should-retry"], upstream.connections]).toEqual([502, "false", 1]);
  expect(reply.json().error.message).toMatch(/certificate \(DEPTH_ZERO_SELF_SIGNED_CERT\).*NODE_EXTRA_CA_CERTS/);
  for (const [name, path] of [
    ["SSL_CERT_FILE", upstream.root],
    ["SSL_CERT_DIR", upstream.folder],
  ]) {
    vi.stubEnv(name, path);
    expect((await gate.call(CHAT)).status).toBe(200);
    vi.unstubAllEnvs();
  }
});

test.each(["http", "https"])("case 113: an agent's %s proxy and its root serve its provider alone", async (scheme) => {
  const { port, root, identity } = await companyUpstream();
  const proxy = scheme === "http" ? http.createServer() : https.createServer(identity);
  proxy.on("connect", (_, socket) => {
    socket.on("error", () => undefined).write("HTTP/1.1 200 OK\r\n\r\n");
    socket.pipe(connect(port, "127.0.0.1").on("error", () => undefined)).pipe(socket);
  });
  const own = { HTTPS_PROXY: `${scheme}://127.0.0.1:${await portOf(proxy)}`, NODE_EXTRA_CA_CERTS: root };
  vi.stubEnv("https_proxy", "socks5://unusable");
  const gate = await gatewayTo("https://provider.test", {
    loadAgentVariables: async () => (name) => (name === "p" ? own : {}),
  });
  expect((await gate.call(CHAT)).json()).toEqual(USAGE);
  await gate.operator("PATCH", "/v1/settings", { providers: { q: { upstream: `https://127.0.0.1:${port}` } } });
  expect((await gate.anyone("POST", `/gateway/q${CHAT}`, {})).body.error.message).toContain("certificate");
});

/** Accepts nothing until its input closes. Once its backlog is full, a connection takes the kernel's second try. */
const SLOW = `
  const server = http.createServer((_, response) => response.end("{}"));
  server.listen({ port: 0, host: "127.0.0.1", backlog: 1 }, () => {
    fs.writeSync(1, String(server.address().port));
    fs.readFileSync(0);
  });`;

test.runIf(process.platform === "linux")(
  "case 113: a provider that takes a second to connect to is reached",
  async () => {
    const child = spawn(process.execPath, ["-e", SLOW]);
    onTestFinished(() => void child.kill());
    const port = Number((await once(child.stdout, "data"))[0]);
    await Promise.all(
      [1, 2].map(() =>
        once(
          connect(port, "127.0.0.1").on("error", () => undefined),
          "connect",
        ),
      ),
    );
    const gate = await gatewayTo(`http://far.localhost:${port}`);
    vi.spyOn(dns, "lookup").mockImplementation((_name, _options, found) => {
      process.nextTick(
        found,
        null,
        ["127.0.0.1", "127.0.0.2"].map((address) => ({ address, family: 4 })),
      );
      setImmediate(() => child.stdin.end());
    });
    expect((await gate.call(CHAT)).status).toBe(200);
  },
);
