import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { API_VERSION, API_VERSION_HEADER } from "@turngate/contracts";
import { describe } from "vitest";
import { startAgent } from "../testing/agent.ts";
import { test } from "../testing/sandbox.ts";

/** A server that hangs up on its first calls, as one does that is restarting. */
async function restartingServer(hangUps: number, onTestFinished) {
  const seen = { calls: 0 };
  const server = createServer((request, response) => {
    if (++seen.calls <= hangUps) request.socket.destroy();
    else response.setHeader(API_VERSION_HEADER, API_VERSION).end('{"isDone":true}\n');
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return { seen, url: `http://127.0.0.1:${(server.address() as AddressInfo).port}` };
}

describe.concurrent("the end of an answer", () => {
  test("is told again to a server that is restarting", async ({ box, expect, onTestFinished }) => {
    const { seen, url } = await restartingServer(2, onTestFinished);
    const env = { TURNGATE_URL: url, TURNGATE_TOKEN: "token" };
    await startAgent(box, "claude", { env }).session("a").stop();
    expect(seen.calls).toBe(3);
  });

  test("is told again when the hook cannot start a server", async ({ box, expect, onTestFinished }) => {
    const { seen, url } = await restartingServer(1, onTestFinished);
    mkdirSync(box.dataDir);
    box.write("data/server.json", JSON.stringify({ url, pid: process.pid }));
    const env = { TURNGATE_TOKEN: "token", CODEX_SANDBOX_NETWORK_DISABLED: "1" };
    await startAgent(box, "codex", { env }).session("a").stop();
    expect(seen.calls).toBe(2);
  });

  test("does not hold up a session that is not gated", async ({ box, expect, onTestFinished }) => {
    const { seen, url } = await restartingServer(2, onTestFinished);
    const a = startAgent(box, "claude", { env: { TURNGATE_URL: url, TURNGATE_TOKEN: "token" } }).session("a");
    expect((await a.prompt()).stdout).toContain("not gating");
    await a.stop();
    expect(seen.calls).toBe(2);
  });
});
