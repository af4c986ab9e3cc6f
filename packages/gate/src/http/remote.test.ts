import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer, type IncomingMessage, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { API_VERSION, API_VERSION_HEADER } from "@turngate/contracts";
import { afterEach, beforeEach, expect, it, onTestFinished, vi } from "vitest";
import { readEvents } from "./decode.ts";
import { createLocator } from "./discovery.ts";
import { connectGate } from "./remote.ts";

let dataDir: string;

beforeEach(() => {
  dataDir = mkdtempSync(join(tmpdir(), "turngate-"));
  vi.stubEnv("TURNGATE_DATA_DIR", dataDir);
  vi.stubEnv("TURNGATE_URL", "");
  vi.stubEnv("TURNGATE_TOKEN", "");
  writeFileSync(join(dataDir, "client.token"), "client\n");
});

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllEnvs();
  rmSync(dataDir, { recursive: true });
});

async function listen(answer: RequestListener = (_request, response) => response.end("{}")) {
  const requests: IncomingMessage[] = [];
  const server = createServer((request, response) => {
    requests.push(request);
    answer(request, response.setHeader(API_VERSION_HEADER, API_VERSION));
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => void server.close().closeAllConnections());
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const announce = (pid = process.pid) => writeFileSync(join(dataDir, "server.json"), JSON.stringify({ url, pid }));
  return { server, url, announce, tokens: () => requests.map((request) => request.headers.authorization) };
}

it("says how to start a server when there is none", async () => {
  const expected = { code: "unreachable", message: expect.stringContaining("turngate serve") };
  await expect(connectGate()).rejects.toMatchObject(expected);
  const { server, url } = await listen();
  server.close();
  await expect(connectGate({ url, token: "t" })).rejects.toMatchObject(expected);
});

it("prefers a given token, then the environment's, then the operator's, then the client's", async () => {
  const server = await listen();
  server.announce();
  await connectGate();
  writeFileSync(join(dataDir, "operator.token"), "operator\n");
  await connectGate();
  vi.stubEnv("TURNGATE_TOKEN", "env");
  await connectGate();
  await connectGate({ token: "given" });
  expect(server.tokens()).toEqual(["Bearer client", "Bearer operator", "Bearer env", "Bearer given"]);
});

it("prefers a given data directory to the environment's server", async () => {
  const [local, other] = [await listen(), await listen()];
  local.announce();
  vi.stubEnv("TURNGATE_URL", other.url);
  vi.stubEnv("TURNGATE_TOKEN", "env");
  await connectGate();
  await connectGate({ dataDir });
  expect([local.tokens(), other.tokens()]).toEqual([["Bearer client"], ["Bearer env"]]);
});

it("sends a stored token neither to a dead server's port nor to another address", async () => {
  const [stale, other] = [await listen(), await listen()];
  stale.announce(spawnSync(process.execPath, ["-e", ""]).pid);
  await expect(connectGate()).rejects.toMatchObject({ code: "unreachable" });
  stale.announce();
  await expect(connectGate({ url: other.url })).rejects.toMatchObject({ code: "unauthorized", field: "token" });
  expect([...stale.tokens(), ...other.tokens()]).toEqual([]);
});

it.each([
  ["url", { url: "localhost:1" }],
  ["token", { token: "a\nb" }],
  ["reconnectMs", { reconnectMs: Number.NaN }],
  ["port", { port: 1 }],
])("refuses a bad %s", async (field, options) => {
  await expect(connectGate(options as never)).rejects.toMatchObject({ code: "invalid_request", field });
});

it.each([
  [200, "internal"],
  [502, "unreachable"],
])("makes sense of a web page with status %i", async (status, code) => {
  const { url } = await listen((_request, response) => response.writeHead(status).end("<html>"));
  await expect(connectGate({ url, token: "t" })).rejects.toMatchObject({ code });
});

it("refuses a server of an earlier API version, and takes one of a later", async () => {
  const stating = async (version?: number) => {
    const { url } = await listen((_request, response) => {
      if (version === undefined) response.removeHeader(API_VERSION_HEADER);
      else response.setHeader(API_VERSION_HEADER, version);
      response.end("{}");
    });
    return connectGate({ url, token: "t" });
  };
  const outdated = { code: "server_outdated", message: expect.stringContaining("turngate stop") };
  await expect(stating(undefined)).rejects.toMatchObject(outdated);
  await expect(stating(API_VERSION - 1)).rejects.toMatchObject(outdated);
  await expect(stating(API_VERSION + 1)).resolves.toHaveProperty("run");
});

// The locator connects to nothing.
it.each(["192.0.2.1:7717", "gate.invalid", "127.0.0.1.invalid", "localhost.invalid", "[2001:db8::1]"])(
  "case 105: a token goes to http://%s only by choice",
  (host) => {
    const given = { url: `http://${host}`, token: "t" };
    expect(() => createLocator(given)).toThrow(/^url would send the token .* in clear.*TURNGATE_PLAIN_HTTP=1/);
    expect(createLocator({ ...given, plainHttp: true }).find()).toEqual(given);
    expect(createLocator({ ...given, url: `https://${host}` }).find().url).toBe(`https://${host}`);
    vi.stubEnv("TURNGATE_URL", given.url).stubEnv("TURNGATE_TOKEN", "t").stubEnv("TURNGATE_PLAIN_HTTP", "0");
    expect(() => createLocator({})).toThrow(/^TURNGATE_URL would send/);
    vi.stubEnv("TURNGATE_PLAIN_HTTP", "1");
    expect(createLocator({}).find()).toEqual(given);
    expect(() => createLocator({ plainHttp: false })).toThrow("in clear");
  },
);

it("gives up on a frozen server", async () => {
  const { url } = await listen(() => vi.advanceTimersByTime(15_000));
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  await expect(connectGate({ url, token: "t" })).rejects.toThrow("did not answer in time");
});

it("gives up on a stream that has gone silent", async () => {
  const { url } = await listen((request, response) =>
    request.url === "/v1/events" ? response.write("data: {}\n\n") : response.end("{}"),
  );
  const gate = await connectGate({ url, token: "t", reconnectMs: 0 });
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  const events = gate.events()[Symbol.asyncIterator]();
  await events.next();
  const refused = expect(events.next()).rejects.toThrow("did not answer in time");
  await vi.advanceTimersByTimeAsync(46_000);
  await refused;
});

it("reads events that are split at any byte", async () => {
  async function* bytes() {
    const text = ': ping\n\nevent: a\r\ndata: {"text":"é👋"}\r\n\r\ndata: {"n":\ndata: 2}\n\n';
    for (const byte of Buffer.from(text)) yield Uint8Array.of(byte);
  }
  const events = [];
  for await (const event of readEvents(bytes())) events.push(event);
  expect(events).toEqual([{ text: "é👋" }, { n: 2 }]);
});
