import { once } from "node:events";
import { existsSync } from "node:fs";
import { readFile, stat, writeFile } from "node:fs/promises";
import { connect } from "node:net";
import { join } from "node:path";
import { TurngateError } from "@turngate/contracts";
import { expect, it } from "vitest";
import { startServer } from "./index.ts";
import { makeDataDir, problem, serve } from "./testing/harness.ts";

async function failure(options) {
  const error = await startServer({ port: 0, ...options }).catch((cause) => cause);
  expect(error).toBeInstanceOf(TurngateError);
  return error;
}

it("announces itself while it runs, and keeps private tokens across restarts", async () => {
  const first = await serve();
  const { dataDir } = first;
  const announced = join(dataDir, "server.json");
  expect(first.url).toBe(`http://127.0.0.1:${first.port}`);
  for (const file of ["client.token", "operator.token"]) {
    expect((await stat(join(dataDir, file))).mode & 0o777).toBe(0o600);
  }
  expect((await failure({ dataDir })).code).toBe("locked");
  expect(JSON.parse(await readFile(announced, "utf8"))).toEqual({ url: first.url, pid: process.pid });
  await first.close();
  expect(existsSync(announced)).toBe(false);
  expect((await serve({ dataDir })).tokens).toEqual(first.tokens);
});

it("starts no turn when its port is in use, and frees the directory", async () => {
  const earlier = await serve({ settings: { paused: true } });
  const { dataDir } = earlier;
  await earlier.client("POST", "/v1/turns", { id: "a" });
  await earlier.close();

  const { port } = await serve();
  const error = await failure({ dataDir, port, settings: { paused: false } });
  expect(error).toMatchObject({ field: "port", message: expect.stringContaining(`${port} on 127.0.0.1 is in use`) });

  const { client } = await serve({ dataDir, settings: { paused: true } });
  expect((await client("GET", "/v1/turns/a")).body).toMatchObject({ state: "waiting", attempt: 0 });
});

it("names the option at fault", async () => {
  const dataDir = await makeDataDir();
  expect((await failure({ dataDir, port: 70_000 })).field).toBe("port");
  expect((await failure({ dataDir, listen: "" })).field).toBe("listen");
  expect((await failure({ dataDir, allowedHosts: ["https://a.example"] })).field).toBe("allowedHosts");
  expect((await failure({ dataDir, settings: { maxRunningTurns: 0 } })).field).toBe("maxRunningTurns");
});

it("does not serve with an empty token", async () => {
  const dataDir = await makeDataDir();
  await writeFile(join(dataDir, "operator.token"), "\n");
  expect((await failure({ dataDir })).message).toMatch(/operator\.token .* delete it/);
});

it("closes with a wait, a stream and a stalled request open", async () => {
  const { client, close, url, port, headers } = await serve({ settings: { paused: true } });
  await client("POST", "/v1/turns", { id: "a" });
  const waited = client("POST", "/v1/turns/a/wait", { timeoutMs: 60_000 });
  const stalled = connect(port, "127.0.0.1").on("error", () => undefined);
  stalled.resume().write("POST /v1/turns HTTP/1.1\r\n");
  const dropped = once(stalled, "close").catch(() => undefined);
  const events = await fetch(`${url}/v1/events`, { headers });
  await client("POST", "/v1/turns/a/wait", { timeoutMs: 50 });

  await close();
  expect(await waited).toMatchObject(problem(503, "shutting_down"));
  expect(await events.text()).toMatch(/^event: snapshot\n/);
  await dropped;
});
