import { once } from "node:events";
import { createServer } from "node:http";
import { createServer as createHttp2Server } from "node:http2";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, onTestFinished } from "vitest";
import { hasPostgres, PASSWORD, startPostgres } from "../../../../packages/store/src/testing/postgres.mjs";
import { fakeHost } from "../testing/fake-host.ts";
import { CLI, test, until } from "../testing/sandbox.ts";

const SERVE = ["serve", "--port", "0", "--durability", "process"];
const TRACE = "0af7651916cd43dd8448eb211c80319c";
const traceparent = (digit: string) => `00-${TRACE}-${digit.repeat(16)}-01`;
const attributesOf = (item) =>
  Object.fromEntries(item.attributes.map(({ key, value }) => [key, Object.values(value)[0]]));
const millis = (nanos: string) => Number(BigInt(nanos) / 1_000_000n);

/** An OTLP receiver, and a provider that refuses its first call. */
async function receiver() {
  const paths: string[] = [];
  const exports = [];
  const server = createServer(async (request, response) => {
    const body = JSON.parse(await text(request));
    const isRefused = request.url === "/v1/chat/completions" && !paths.includes(request.url);
    paths.push(request.url);
    exports.push(body);
    response.writeHead(isRefused ? 429 : 200, { "content-type": "application/json", "retry-after-ms": "20" }).end("{}");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const latest = () => exports.findLast((body) => body.resourceMetrics)?.resourceMetrics[0];
  return {
    url,
    paths,
    latest,
    env: { OTEL_EXPORTER_OTLP_ENDPOINT: url, OTEL_EXPORTER_OTLP_PROTOCOL: "http/json" },
    spans: () => exports.flatMap((body) => body.resourceSpans?.[0].scopeSpans[0].spans ?? []),
    points(name: string) {
      const metric = latest()?.scopeMetrics[0].metrics.find((each) => each.name === name);
      return (metric?.gauge ?? metric?.sum ?? metric?.histogram)?.dataPoints ?? [];
    },
  };
}

async function serve(box, env: NodeJS.ProcessEnv, ...flags: string[]) {
  const server = box.start([...SERVE, ...flags], env);
  await server.prints("Controls:");
  return () => {
    server.child.kill("SIGTERM");
    return server.done;
  };
}

function post(box, path: string, body: object, headers = {}) {
  const authorization = `Bearer ${box.read("data/client.token").trim()}`;
  const all = { authorization, "content-type": "application/json", ...headers };
  return fetch(new URL(path, box.url), { method: "POST", headers: all, body: JSON.stringify(body) });
}

async function scrape(box, token = "client") {
  const headers = { authorization: `Bearer ${box.read(`data/${token}.token`).trim()}` };
  return (await fetch(new URL("/metrics", box.url), { headers })).text();
}

test("OTLP carries the depth, waits and spans of a known queue", async ({ box }) => {
  const otlp = await receiver();
  const stop = await serve(box, { ...otlp.env, OTEL_METRIC_EXPORT_INTERVAL: "200" }, "--max-running", "1");
  await post(box, "/v1/turns", { id: "a", threadId: "t" });
  await post(box, "/v1/turns", { id: "b", provider: "p", model: "m" }, { traceparent: traceparent("b") });
  await post(box, "/v1/turns", { id: "c", provider: "p", model: "m" }, { traceparent: "nonsense" });
  await post(box, "/v1/turns", { id: "d", threadId: "t" });
  const depths = () =>
    otlp
      .points("turngate.queue.depth")
      .filter((point) => point.asDouble > 0)
      .map((point) => `${Object.values(attributesOf(point))} ${point.asDouble}`)
      .sort();
  await expect.poll(depths).toEqual(["turn,p,m,capacity 2", "turn,thread_order 1"]);
  for (const id of ["c", "d"]) await post(box, `/v1/turns/${id}/cancel`, {});
  await post(box, "/v1/turns/a/finish", {});
  await until(() => depths().length === 0);
  const b = await box.api("POST", "/v1/turns/b/finish", { outcome: "failed" });
  expect((await stop()).code).toBe(0);

  const [submitted, started, ended] = [b.submittedAt, b.startedAt, b.endedAt].map(Date.parse);
  const wait = otlp.points("turngate.wait.duration").find((point) => attributesOf(point)["gen_ai.provider.name"]);
  expect(wait).toMatchObject({ count: 1, sum: (started - submitted) / 1000 });
  const joined = otlp.spans().filter((span) => span.traceId === TRACE);
  expect(joined.map((s) => [s.name, s.parentSpanId, millis(s.startTimeUnixNano), millis(s.endTimeUnixNano)])).toEqual([
    ["turngate.wait", "b".repeat(16), submitted, started],
    ["turngate.run", "b".repeat(16), started, ended],
  ]);
  expect(joined[1].status.code).toBe(2);
  expect(otlp.spans()).toHaveLength(6);
  expect(attributesOf(otlp.latest().resource)["service.name"]).toBe("turngate");
});

test.for(["http/protobuf", "grpc"])("the built server exports spans by %s", async (protocol, { box }) => {
  const bodies: string[] = [];
  const take = async (request, response) => {
    bodies.push(await text(request));
    if (protocol !== "grpc") return response.end();
    response.writeHead(200, { "content-type": "application/grpc" }).addTrailers({ "grpc-status": "0" });
    response.end(Buffer.alloc(5));
  };
  const collector = protocol === "grpc" ? createHttp2Server(take) : createServer(take);
  await once(collector.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void collector.close());
  const endpoint = `http://127.0.0.1:${(collector.address() as AddressInfo).port}`;
  const stop = await serve(box, { OTEL_EXPORTER_OTLP_ENDPOINT: endpoint, OTEL_EXPORTER_OTLP_PROTOCOL: protocol });
  await post(box, "/v1/turns", { id: "a" });
  await post(box, "/v1/turns/a/finish", {});
  expect((await stop()).stderr).not.toContain("export.failed");
  expect(bodies.join()).toContain("turngate.turn.id");
  expect(bodies.join()).toContain("turngate.turn.starts");
});

test("a pause and its end are events of the run's span", async ({ box }) => {
  const otlp = await receiver();
  const host = fakeHost(join(box.dir, "host"));
  const stop = await serve(box, otlp.env, "--guard", ...host.flags);
  const grower = box.spawn(process.execPath, [join(import.meta.dirname, "../testing/grower.mjs")]);
  await post(box, "/v1/turns", { id: "a", label: "a", kind: "tool", leaseMs: 600_000 });
  await post(box, "/v1/turns/a/renew", { pid: grower.child.pid });
  await grower.prints("grown");
  await until(async () => (await box.turn("a")).peakBytes);
  for (const [availableMemory, paused] of [
    [2, true],
    [80, false],
  ] as const) {
    host.set({ availableMemory });
    await until(async () => (await box.turn("a")).paused === paused);
  }
  await post(box, "/v1/turns/a/finish", {});
  await stop();
  const { events } = otlp.spans().find(({ name }) => name === "turngate.run");
  expect(events.map(({ name }) => name)).toEqual(["turngate.guard.paused", "turngate.guard.resumed"]);
  expect(Number(attributesOf(events[0])["turngate.memory.available"])).toBe(320_000 * 1024);
});

test("a trace survives a restart, and comes through run and the gateway", async ({ box }) => {
  const otlp = await receiver();
  const stopFirst = await serve(box, {});
  await post(box, "/v1/turns", { id: "a", held: true }, { traceparent: traceparent("a") });
  await stopFirst();
  const stop = await serve(box, { ...otlp.env, OTEL_METRICS_EXPORTER: "none" });
  expect((await post(box, "/v1/turns", { id: "a", held: true }, { traceparent: traceparent("f") })).status).toBe(200);
  await post(box, "/v1/turns/a/cancel", {});
  await box.start(["run", "--", "true"], { TRACEPARENT: traceparent("b") }).done;
  await box.api("PATCH", "/v1/settings", { providers: { p: { upstream: otlp.url } } });
  const reply = await post(box, "/gateway/p/v1/chat/completions", { model: "m" }, { traceparent: traceparent("c") });
  expect(await reply.text()).toBe("{}");
  await until(async () => /outcomes_total.*"request"/.test(await scrape(box)));
  expect(await scrape(box)).toMatch(/^turngate_gateway_rate_limits_total\{.*"p".*"m"\} 1$/m);
  await stop();
  expect(
    otlp.spans().map((s) => `${s.parentSpanId[0]} ${s.name} ${attributesOf(s)["turngate.outcome"] ?? "-"}`),
  ).toEqual([
    "a turngate.wait cancelled",
    "b turngate.wait -",
    "b turngate.run completed",
    "c turngate.wait -",
    "c turngate.run backoff",
    "c turngate.wait -",
    "c turngate.run completed",
  ]);
  expect(otlp.paths).not.toContain("/v1/metrics");
});

test("the commands of run and batch get their turn's span, and a nested run joins it", async ({ box }) => {
  const otlp = await receiver();
  const stop = await serve(box, { ...otlp.env, OTEL_METRICS_EXPORTER: "none" });
  const script = 'echo $TRACEPARENT; echo line | "$0" "$1" batch - -- sh -c \'echo $TRACEPARENT\'';
  const env = { TRACEPARENT: traceparent("a") };
  const { stdout } = await box.start(["run", "--", "sh", "-c", script, process.execPath, CLI], env).done;
  await stop();
  const [inner, outer] = otlp.spans().filter(({ name }) => name === "turngate.run");
  expect([outer.parentSpanId, inner.parentSpanId]).toEqual(["a".repeat(16), outer.spanId]);
  expect(stdout).toBe(`00-${TRACE}-${outer.spanId}-01\n00-${TRACE}-${inner.spanId}-01\n`);
});

test.for([{}, { OTEL_SERVICE_NAME: "x" }])(
  "with %o the SDK is not loaded and nothing is sent",
  async (env, { box }) => {
    // The spy refuses the connection, so that a regression sends nothing either.
    const spy = `
    const net = require("node:net"), fs = require("node:fs"), { connect } = net.Socket.prototype;
    net.Socket.prototype.connect = function (...args) {
      const { port } = args.flat()[0];
      if (JSON.parse(fs.readFileSync("data/server.json")).url.endsWith(":" + port)) return connect.apply(this, args);
      fs.writeSync(1, "CONNECTED");
      return this.destroy();
    };
    process.on("exit", () => fs.writeSync(1, "sdk " + Object.keys(require.cache).some((f) => f.includes("sdk-node"))));`;
    const server = box.spawn(process.execPath, ["--require", box.write("spy.cjs", spy), CLI, ...SERVE], env);
    await server.prints("Controls:");
    await post(box, "/v1/turns", {});
    server.child.kill("SIGTERM");
    const { stdout } = await server.done;
    expect(stdout).toContain("sdk false");
    expect(stdout).not.toContain("CONNECTED");
  },
);

test("/metrics needs a token, escapes names and bounds them", async ({ box }) => {
  await serve(box, {});
  await box.api("POST", "/v1/turns", { provider: "p", model: 'a"}\\b', startNow: true });
  for (let n = 0; n < 25; n++) await box.api("POST", "/v1/turns", { provider: `p${n}`, held: true });
  expect((await fetch(new URL("/metrics", box.url))).status).toBe(401);
  const page = await scrape(box, "operator");
  expect(page).toContain(String.raw`gen_ai_request_model="a\"}\\b"} 1`);
  expect(page).toContain('gen_ai_provider_name="other",turngate_reason="held"} 6');
  const names = "turn_running turn_bypasses quota_usage host_pressure pump_passes commit_duration event_loop_delay";
  for (const name of names.split(" ")) expect(page).toContain(`\nturngate_${name}`);
});

test("the log is lines of JSON with no secret in them", async ({ box }) => {
  const stop = await serve(box, {});
  const threadId = 'x"\u202e';
  await box.api("PATCH", "/v1/settings", { paused: true, providers: { p: { upstream: "http://127.0.0.1/SECRET" } } });
  await box.api("POST", "/v1/turns", { id: "a", threadId, label: "SECRET", payload: "SECRET" });
  await box.api("POST", "/v1/turns/a/start-now", {});
  await box.api("POST", "/v1/turns/a/force-stop", {});
  const { stderr } = await stop();
  const entries = stderr
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(entries.filter(({ event }) => event !== "pressure.changed")).toMatchObject([
    { event: "server.started" },
    { event: "settings.changed", changes: { paused: true, providers: "changed" } },
    { event: "turn.start_now", id: "a", threadId },
    { event: "turn.force_stop" },
    { event: "server.stopped" },
  ]);
  for (const hidden of ["SECRET", "\u202e", box.read("data/operator.token").trim()])
    expect(stderr).not.toContain(hidden);
});

test.runIf(hasPostgres())(
  "case 105: a store's password is neither exported nor quoted as an argument",
  async ({ box }) => {
    const postgres = await startPostgres();
    onTestFinished(() => postgres.close());
    const [store, collector] = [await postgres.newDatabase(), await receiver()];
    const stop = await serve(box, { ...collector.env, OTEL_NODE_RESOURCE_DETECTORS: "process" }, "--store", store);
    // A server that has done nothing has nothing to export.
    await post(box, "/v1/turns", {});
    await stop();
    const shown = JSON.stringify(collector.latest().resource) + (await box.cli("serve", store)).stderr;
    expect(shown).toMatch(/--store.*Unexpected argument/);
    expect(shown).not.toContain(PASSWORD);
  },
);
