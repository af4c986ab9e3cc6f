import { once } from "node:events";
import { createServer } from "node:http";
import { connect } from "node:net";
import { buffer } from "node:stream/consumers";
import { expect, onTestFinished, test, vi } from "vitest";
import { answer, CHAT, eventually, serveGateway, USAGE } from "../testing/provider.ts";
import { proxyFor } from "./network/proxies.ts";
import { joinPath } from "./path.ts";

const ok = (response) => answer(response, 200, USAGE);
const SSE = { "content-type": "text/event-stream" };
const idleAfter = (idleTimeoutMs) => ({ provider: { maxConcurrent: 1, idleTimeoutMs } });

test("a call that is never answered gets 504, gated or not, and its slot goes to the next", async () => {
  const gate = await serveGateway((response, { url }) => url.endsWith("?answer") && ok(response), idleAfter(300));
  for (const path of ["/v1/files", CHAT]) {
    const reply = await gate.call(path);
    expect(reply).toMatchObject({ status: 504, headers: { "x-should-retry": "true" } });
    expect(reply.json().error.message).toContain("idleTimeoutMs");
  }
  await eventually(() => expect(gate.seen.at(-1).response.destroyed).toBe(true));
  await gate.operator("PATCH", "/v1/settings", { providers: { p: { idleTimeoutMs: null } } });
  expect((await gate.call(`${CHAT}?answer`)).status).toBe(200);
});

test("a stream that stalls is cut off, however long it had been moving", async () => {
  const gate = await serveGateway((response) => response.writeHead(200, SSE).write(":\n"), idleAfter(1500));
  const [reply] = await once(gate.open(CHAT), "response");
  let pings = 0;
  reply.on("data", () => ++pings < 20 && setTimeout(() => gate.seen[0].response.write(":\n"), 100));
  await expect(once(reply, "end")).rejects.toThrow("aborted");
  expect(pings).toBe(20);
  expect(await gate.reach("ended", 1)).toMatchObject([{ outcome: "failed" }]);
});

test("a caller that stops reading loses its slot", async () => {
  const flood = (response) => response.write(Buffer.alloc(2 ** 16, " "), (error) => error || flood(response));
  const gate = await serveGateway(flood, idleAfter(1500));
  const [reply] = await once(gate.open(CHAT), "response");
  expect(await gate.reach("ended", 1)).toMatchObject([{ outcome: "failed" }]);
  await expect(buffer(reply)).rejects.toThrow("aborted");
});

/** A gateway whose upstream is `provider.test`, a name that only the proxy knows. */
async function behindProxy(reply: string | undefined, handle = ok) {
  const asked = [];
  const gate = await serveGateway(handle);
  const proxy = createServer().on("connect", ({ url, headers }, socket) => {
    asked.push({ url, headers, socket: socket.on("error", () => undefined) });
    if (reply === undefined) return;
    socket.write(`HTTP/1.1 ${reply}\r\n\r\n`);
    const onward = connect(Number(new URL(gate.upstreamUrl).port), "127.0.0.1").on("error", () => undefined);
    socket.pipe(onward).pipe(socket);
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  vi.stubEnv("http_proxy", `http://me:secret@127.0.0.1:${proxy.address().port}`);
  vi.stubEnv("no_proxy", "other.test");
  onTestFinished(() => {
    vi.unstubAllEnvs();
    for (const { socket } of asked) socket.destroy();
    proxy.close();
  });
  const provide = (p) => gate.operator("PATCH", "/v1/settings", { providers: { p } });
  await provide({ upstream: "http://provider.test" });
  return { ...gate, asked, provide };
}

test("calls share a tunnel through the proxy, without turngate's token, and loopback calls go round it", async () => {
  const gate = await behindProxy("200 OK");
  for (const path of [CHAT, "/v1/files"]) {
    expect((await gate.call(path, { model: "m" }, { "x-turngate-token": "mine" })).json()).toEqual(USAGE);
  }
  expect(gate.seen[0].headers.host).toBe("provider.test");
  expect(JSON.stringify(gate.seen.map(({ headers }) => headers))).not.toMatch(/mine|proxy-/);
  await gate.provide({ upstream: gate.upstreamUrl });
  expect((await gate.call(CHAT)).status).toBe(200);
  expect(gate.asked).toMatchObject([
    { url: "provider.test:80", headers: { "proxy-authorization": `Basic ${btoa("me:secret")}` } },
  ]);
});

test("the repeat of a call whose tunnel had closed goes through the proxy too", async () => {
  const gate = await behindProxy("200 OK", (response, _, number) => (number === 2 ? response.destroy() : ok(response)));
  for (let call = 0; call < 2; call++) expect((await gate.call("/v1/models", "", {}, "GET")).status).toBe(200);
  expect(gate.asked).toHaveLength(2);
});

test("a proxy's refusal is named as the proxy's, without its password", async () => {
  const gate = await behindProxy("407 Who");
  const { status, bytes } = await gate.call("/v1/files");
  expect(status).toBe(502);
  expect(bytes.toString()).toContain("status 407 from the proxy");
  expect(bytes.toString()).not.toContain("secret");
  expect(gate.seen).toEqual([]);
});

test("a silent proxy times a call out, and does not outlast the server", async () => {
  const gate = await behindProxy(undefined);
  await gate.provide({ idleTimeoutMs: 200 });
  expect((await gate.call(CHAT)).status).toBe(504);
  const ended = once((await eventually(() => gate.asked[0].socket)).resume(), "end");
  await gate.close();
  await ended;
});

test.each([
  ["https://api.a.test", "", true],
  ["https://api.a.test", "b.test, A.test", false],
  ["https://api.a.test.", ".a.test", false],
  ["https://api.a.test", "*.a.test:443", false],
  ["https://api.a.test", "a.test:80 pi.a.test 10.0.0.0/99", true],
  ["https://api.a.test", "b.test,*", false],
  ["https://192.0.2.7", "192.0.2.0/24", false],
  ["https://192.0.2.7", "2.7,192.0.2.0/,192.0.2.0/99", true],
  ["https://[2001:db8::1]:8", "[2001:db8::1]:8", false],
  ...["localhost", "a.localhost", "127.1", "127.9.9.9", "[::1]", "[::ffff:127.0.0.1]", "0.0.0.0"].map((host) => [
    `https://${host}:1`,
    "",
    false,
  ]),
])("%s with NO_PROXY=%j has a proxy: %s", (url, NO_PROXY, isProxied) => {
  const proxy = proxyFor(new URL(url), { HTTPS_PROXY: " proxy.test:3128\r", NO_PROXY });
  expect(proxy?.href).toBe(isProxied ? "http://proxy.test:3128/" : undefined);
});

test("each scheme has its variable, and one that cannot be used is named", () => {
  expect(proxyFor(new URL("http://a.test"), { HTTPS_PROXY: "http://proxy.test" })).toBeUndefined();
  expect(() => proxyFor(new URL("https://a.test"), { all_proxy: "socks5://proxy.test" })).toThrow("ALL_PROXY is not");
});

test.each([
  ["/api/paas/v4", "v1/chat/completions", "/api/paas/v4/chat/completions"],
  ["/api/paas/v4/", "v4/models", "/api/paas/v4/models"],
  ["/v1beta/openai", "v1/chat/completions", "/v1beta/openai/chat/completions"],
  ["/v1/account/gate/openai", "v1/responses", "/v1/account/gate/openai/responses"],
  ["/backend-api/codex", "v1/responses", "/backend-api/codex/responses"],
  ["/openai/deployments/d", "v1/embeddings", "/openai/deployments/d/embeddings"],
  ["/openai", "v1/deployments/d/embeddings", "/openai/deployments/d/embeddings"],
  ["/openai", "v1/chat/completions", "/openai/v1/chat/completions"],
  ["/v1/account/gate/anthropic", "v1/messages", "/v1/account/gate/anthropic/v1/messages"],
  ["/", "messages", "/v1/messages"],
  ["/api/anthropic", "messages/count_tokens", "/api/anthropic/v1/messages/count_tokens"],
  ["/v1", "messages", "/v1/messages"],
  ["/", "chat/completions", "/chat/completions"],
])("the base path %s and %s give %s", (base, path, joined) => {
  expect(joinPath(base, path.split("/"))).toBe(joined);
});
