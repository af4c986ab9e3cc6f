import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { connectGate } from "./index.ts";
import { openTestGate } from "./test-gate.ts";
import { begin, closing, describeBothGates, serve, tempDir, untilWaiting } from "./testing/harness.ts";
import { beginStream, POST, provide, USAGE } from "./testing/provider.ts";

const ONE_AT_A_TIME = { providers: { p: { maxConcurrent: 1 } } };
const RATES = { "x-ratelimit-limit-requests": "100", "x-ratelimit-remaining-requests": "99" };

const requests = async (gate, state) => (await gate.list({ kind: "request", state })).turns;
const outcomes = async (gate) => (await requests(gate, "ended")).map(({ outcome }) => outcome);
const learned = async (gate) => (await gate.status()).quotas.filter(({ kind }) => kind === "account");

describeBothGates("gate.fetch", (open) => {
  test("a stream holds its slot until it ends, and is charged the usage in it", async () => {
    const gate = await open({ ...ONE_AT_A_TIME, pools: { gpu: { maxConcurrent: 5 } } });
    const { url, seen } = await provide(beginStream);
    const fetch = gate.fetch({ provider: "p", pools: ["gpu"], tenant: "acme", priority: "background" });
    const first = await fetch(url, POST);
    const second = fetch(new Request(url, POST));
    await untilWaiting(gate, 1);
    expect(seen).toMatchObject([{ body: POST.body, headers: POST.headers }]);
    seen[0].response.end(`data: ${USAGE}\n\n`);
    expect([first.url, await first.text()]).toEqual([url, `data: {}\n\ndata: ${USAGE}\n\n`]);
    expect(await requests(gate, "ended")).toMatchObject([
      { outcome: "completed", provider: "p", model: "m", pools: ["gpu"], tenant: "acme", priority: "background" },
    ]);
    expect((await requests(gate, "ended"))[0].usage).toEqual({ inputTokens: 7, outputTokens: 5 });
    await (await second).body.cancel();
    expect(await outcomes(gate)).toEqual(["completed", "cancelled"]);
    await expect.poll(() => seen[1].response.destroyed).toBe(true);
  });

  test("one fetch serves many turns, and each call is that of the turn it is made in", async () => {
    const gate = await open(ONE_AT_A_TIME);
    const { url } = await provide((response) => response.end(USAGE));
    const fetch = gate.fetch({ provider: "p" });
    const chat = (tenant) =>
      gate.run({ id: tenant, tenant, threadId: tenant, provider: "p" }, async () => (await fetch(url, POST)).json());
    await Promise.all([chat("a"), chat("b")]);
    const calls = await requests(gate, "ended");
    expect(calls.map(({ parentId, tenant, threadId }) => parentId + tenant + threadId).sort()).toEqual(["aaa", "bbb"]);
    expect((await gate.get("a")).requestUsage).toMatchObject({ inputTokens: 7, outputTokens: 5 });
    // A request of the caller's own around it does not wait for itself either.
    await gate.request({ provider: "p" }, async () => (await fetch(url, POST)).json());
  });

  test("a 429 is waited out, its turn hears of the wait, and the rates are learned", async () => {
    const gate = await open();
    const { url, seen } = await provide((response, number) =>
      number === 1
        ? response.writeHead(429, { "retry-after-ms": "150" }).end("{}")
        : response.writeHead(200, { ...RATES, "content-encoding": "gzip" }).end(gzipSync(USAGE)),
    );
    const fetch = gate.fetch({ provider: "p" });
    const reasons = [];
    const onWait = (waitingOn) => reasons.push(waitingOn?.reason);
    expect(await gate.run({ onWait }, async () => (await fetch(url, POST)).text())).toBe(USAGE);
    expect(seen.map(({ body }) => body)).toEqual([POST.body, POST.body]);
    expect(reasons).toContain("cooldown");
    expect(await requests(gate, "ended")).toMatchObject([{ attempt: 2, rateLimited: 1, usage: { inputTokens: 7 } }]);
    expect(await learned(gate)).toHaveLength(1);
  });

  test("an abort ends a call that waits, and one that streams, with the caller's reason", async () => {
    const gate = await open(ONE_AT_A_TIME);
    const { url, seen } = await provide(beginStream);
    const fetch = gate.fetch({ provider: "p" });
    const [streaming, waiting, reason] = [new AbortController(), new AbortController(), new Error("Enough")];
    const reply = await fetch(url, { ...POST, signal: streaming.signal });
    const next = fetch(new Request(url, { ...POST, signal: waiting.signal }));
    await untilWaiting(gate, 1);
    waiting.abort(reason);
    await expect(next).rejects.toBe(reason);
    await untilWaiting(gate, 0);
    streaming.abort(reason);
    await expect(reply.text()).rejects.toBe(reason);
    await expect(fetch(url, { ...POST, signal: waiting.signal })).rejects.toBe(reason);
    expect([await outcomes(gate), seen.length]).toEqual([["cancelled", "cancelled"], 1]);
  });

  test("a stop of the turn cuts its stream off, and its next call is not sent", async () => {
    const gate = await open();
    const { url, seen } = await provide(beginStream);
    const fetch = gate.fetch({ provider: "p" });
    const next = await gate.run({}, async ({ id }) => {
      const reply = await fetch(url, POST);
      await gate.cancel(id);
      await expect(reply.text()).rejects.toMatchObject({ code: "cancelled" });
      return fetch(url, POST);
    });
    expect(Object.fromEntries(next.headers)).toMatchObject({
      "x-turngate-error": "cancelled",
      "x-should-retry": "false",
    });
    expect(seen).toHaveLength(1);
  });

  test("a turn that has passed its maxTokens gets no more calls, even after it has ended", async () => {
    const gate = await open();
    const { url, seen } = await provide((response) => response.end(USAGE));
    const turn = begin(gate, { id: "t", maxTokens: 10, threadId: "chat" });
    await turn.started;
    const fetch = gate.fetch({ provider: "p", parentId: "t" });
    await (await fetch(url, POST)).text();
    const during = await fetch(url, POST);
    await expect(turn.finish()).rejects.toMatchObject({ code: "budget_exceeded" });
    for (const reply of [during, await fetch(url, POST)]) {
      expect([reply.status, (await reply.json()).error.code]).toEqual([429, "insufficient_quota"]);
    }
    expect(seen).toHaveLength(1);
    expect(await requests(gate, "ended")).toMatchObject([{ parentId: "t", threadId: "chat" }]);
  });
});

test("a client's token is enough, and only the reports are left out", async () => {
  const dataDir = tempDir();
  const server = await serve(dataDir, ONE_AT_A_TIME);
  const token = readFileSync(join(dataDir, "client.token"), "utf8").trim();
  const gate = await closing(connectGate({ url: server.url, token }));
  const { url } = await provide((response, number) =>
    response.writeHead(number === 1 ? 429 : 200, { ...RATES, "retry-after-ms": "5" }).end(USAGE),
  );
  expect(await (await gate.fetch({ provider: "p" })(url, POST)).text()).toBe(USAGE);
  expect(await requests(gate, "ended")).toMatchObject([{ outcome: "completed", attempt: 2, rateLimited: 1 }]);
  expect(await learned(gate)).toEqual([]);
});

test("with the operator's token, a key is the same account as at the gateway", async () => {
  const { base, url } = await provide((response) => response.end(USAGE));
  const dataDir = tempDir();
  const server = await serve(dataDir, { providers: { p: { upstream: base } } });
  const gate = await closing(connectGate({ dataDir }));
  await (await fetch(`${server.url}/gateway/p/v1/chat/completions`, POST)).text();
  await (await gate.fetch({ provider: "p" })(url, POST)).text();
  await expect.poll(() => outcomes(gate)).toHaveLength(2);
  const [proxied, fetched] = await requests(gate, "ended");
  expect(fetched.account).toBe(proxied.account);
});

async function onTestGate(handle, provider = {}) {
  const { gate, advance } = await openTestGate({ settings: { providers: { p: { maxConcurrent: 1, ...provider } } } });
  await closing(Promise.resolve(gate));
  return { gate, advance, fetch: gate.fetch({ provider: "p" }), ...(await provide(handle)) };
}

test("on the test gate, a 429 waits on the test's clock, with no socket at all", async () => {
  const { gate, advance } = await openTestGate();
  const replies = [new Response("{}", { status: 429, headers: { "retry-after": "12" } }), new Response(USAGE)];
  const reply = gate.fetch({ provider: "p", fetch: async () => replies.shift() })(
    "http://p.invalid/v1/responses",
    POST,
  );
  await untilWaiting(gate, 1);
  await advance(11_000);
  expect(replies).toHaveLength(1);
  await advance(5000);
  expect(await (await reply).text()).toBe(USAGE);
});

test("a reply that nobody reads frees its slot once it has come, and can still be read", async () => {
  const { gate, fetch, url } = await onTestGate((response) => response.end(USAGE));
  const reply = await fetch(url, POST);
  await expect.poll(() => outcomes(gate)).toEqual(["completed"]);
  expect(await reply.text()).toBe(USAGE);
});

test.each([
  ["stalls", beginStream],
  ["is larger than what is read ahead", (response) => response.end(Buffer.alloc(4 * 2 ** 20))],
])("a reply that %s frees its slot when it is dropped unread", async (_name, handle) => {
  setFlagsFromString("--expose-gc");
  const collect = runInNewContext("gc");
  const { gate, fetch, url } = await onTestGate(handle);
  await fetch(url, { ...POST, signal: new AbortController().signal }).then(() => undefined);
  await expect.poll(() => collect() ?? outcomes(gate), { interval: 100, timeout: 20_000 }).toEqual(["cancelled"]);
});

test("a large reply comes whole", async () => {
  const { fetch, url } = await onTestGate((response) => response.end(Buffer.alloc(4 * 2 ** 20)));
  expect((await (await fetch(url, POST)).arrayBuffer()).byteLength).toBe(4 * 2 ** 20);
});

test("a provider that goes silent is given up on, before its reply or in the middle", async () => {
  const handle = (response, number) => number === 1 && beginStream(response);
  const { gate, fetch, url } = await onTestGate(handle, { idleTimeoutMs: 1000 });
  await expect((await fetch(url, POST)).text()).rejects.toMatchObject({ code: "timed_out" });
  expect((await fetch(url, POST)).status).toBe(504);
  expect(await outcomes(gate)).toEqual(["failed", "failed"]);
});

test("a stream that is cut short never looks whole", async () => {
  const { gate, fetch, url, seen } = await onTestGate(beginStream);
  const reply = await fetch(url, POST);
  seen[0].response.destroy();
  await expect(reply.text()).rejects.toThrow("terminated");
  expect(await outcomes(gate)).toEqual(["failed"]);
});

test("a dropped call is sent once more, and a provider that is not there fails as fetch does", async () => {
  const { gate, advance, fetch, url, seen, close } = await onTestGate((response) => response.destroy());
  const dropped = fetch(url, POST);
  await expect.poll(async () => (await requests(gate, "waiting"))[0]?.waitingOn.reason).toBe("backoff");
  await advance(5000);
  const { status, headers } = await dropped;
  expect([status, headers.get("x-should-retry"), seen.length]).toEqual([502, "false", 2]);
  close();
  await expect(fetch(url, POST)).rejects.toMatchObject({ name: "TypeError", cause: { code: "ECONNREFUSED" } });
});

test("a form is read for its model, a refusal that cannot be waited out is passed on, and other paths are not gated", async () => {
  const refusal = '{"error":{"code":"insufficient_quota"}}';
  const { gate, fetch, base, seen } = await onTestGate((response) => response.writeHead(429).end(refusal));
  const body = new FormData();
  body.set("model", "whisper");
  const reply = await fetch(new URL("/v1/audio/transcriptions", base), { method: "POST", body });
  expect([reply.status, await reply.text()]).toEqual([429, refusal]);
  expect(seen[0].body).toContain(seen[0].headers["content-type"].split("boundary=")[1]);
  await (await fetch(`${base}/v1/chat/completions`)).text();
  await (await fetch(`${base}/v1/files`, POST)).text();
  expect(seen).toHaveLength(3);
  expect(await requests(gate, "ended")).toMatchObject([{ model: "whisper" }]);
});

test("a spent window is reported, and the account's next call is answered without the provider", async () => {
  const error = { type: "usage_limit_reached", resets_in_seconds: 3600 };
  const { gate, fetch, url, seen } = await onTestGate((response) =>
    response.writeHead(429).end(JSON.stringify({ error })),
  );
  for (const reply of [await fetch(url, POST), await fetch(url, POST)]) expect(await reply.json()).toEqual({ error });
  expect(seen).toHaveLength(1);
  expect((await gate.status()).accounts).toMatchObject([{ windows: [{ spent: true }] }]);
});

test("closing the gate ends its streams and its waiting calls", async () => {
  const { gate, fetch, url } = await onTestGate(beginStream);
  const [reply, waiting] = [await fetch(url, POST), fetch(url, POST)];
  await untilWaiting(gate, 1);
  await gate.close();
  await expect(reply.text()).rejects.toMatchObject({ name: "TurngateError" });
  expect((await waiting).headers.get("x-turngate-error")).toBe("shutting_down");
});

test.each([
  [undefined, "options"],
  [{}, "provider"],
  [{ provider: "p", pools: "gpu" }, "pools"],
  [{ provider: "p", model: "m" }, "model"],
])("the options %j are refused at once", async (options, field) => {
  const { gate } = await openTestGate();
  expect(() => gate.fetch(options)).toThrow(expect.objectContaining({ code: "invalid_request", field }));
});
