import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { processes } from "@turngate/host";
import { expect, onTestFinished } from "vitest";
import { CLI, test, until } from "../testing/sandbox.ts";

const WAIT = { name: "wait_for_turn", arguments: { id: "child" } };

async function connect(box, nodeFlags = []) {
  const env = { TURNGATE_DATA_DIR: box.dataDir, TURNGATE_TURN_ID: "parent" };
  const transport = new StdioClientTransport({ command: process.execPath, args: [...nodeFlags, CLI, "mcp"], env });
  const client = new Client({ name: "test", version: "1" });
  await client.connect(transport);
  onTestFinished(() => client.close());
  return { client, kill: (signal) => process.kill(transport.pid, signal) };
}

async function serveTwoTurns(box) {
  const server = await box.serve("--max-running", "1");
  for (const id of ["parent", "child"]) await box.api("POST", "/v1/turns", { id, leaseMs: 600_000 });
  return server;
}

const parentIs = (box, state) => until(async () => (await box.api("GET", "/v1/turns/parent")).state === state);

test("resumes the caller on a cancellation, on SIGTERM and when its input closes", async ({ box }) => {
  await serveTwoTurns(box);
  for (const ending of ["cancel", "SIGTERM", "close"]) {
    const { client, kill } = await connect(box);
    const cancel = new AbortController();
    client.callTool(WAIT, { signal: cancel.signal }).catch(() => undefined);
    await parentIs(box, "suspended");
    if (ending === "cancel") cancel.abort();
    else if (ending === "close") await client.close();
    else kill(ending);
    expect(await parentIs(box, "running")).toBe(true);
  }
}, 120_000);

test("taking a wait up again closes what killed processes left open", async ({ box }) => {
  const server = await serveTwoTurns(box);
  const first = await connect(box);
  first.client.callTool(WAIT).catch(() => undefined);
  await parentIs(box, "suspended");
  first.kill("SIGKILL");
  server.child.kill("SIGKILL");
  await server.done;
  await box.serve();
  await box.api("POST", "/v1/turns/child/finish");
  await parentIs(box, "suspended");
  const { client } = await connect(box);
  expect((await client.callTool(WAIT)).structuredContent).toMatchObject({ done: true, caller: { state: "running" } });
}, 120_000);

test("a wait outlasts the caller's lease, and a killed one gives the caller its slot back", async ({ box }) => {
  await box.serve("--max-running", "1");
  await box.api("POST", "/v1/turns", { id: "parent", leaseMs: 2000 });
  // An open wait holds the parent's own lease, as its holder would.
  box.api("POST", "/v1/turns/parent/wait", { until: "stop", timeoutMs: 60_000 }).catch(() => undefined);
  await box.api("POST", "/v1/turns", { id: "child", leaseMs: 600_000 });
  const { client, kill } = await connect(box);
  client.callTool(WAIT).catch(() => undefined);
  await parentIs(box, "suspended");
  const afterLease = await box.api("POST", "/v1/turns/parent/wait", { until: "start", timeoutMs: 3000 });
  expect(afterLease.state).toBe("suspended");
  kill("SIGKILL");
  const afterKill = await box.api("POST", "/v1/turns/parent/wait", { until: "start", timeoutMs: 8000 });
  expect(afterKill.state).toBe("running");
});

test("starts without a server, and loads neither Effect nor SQLite", async ({ box }) => {
  box.write(
    "hooks.mjs",
    // The bundle names each module that it holds.
    `export async function load(url, context, next) {
      const loaded = await next(url, context);
      return /node_modules\\/effect\\/|better-sqlite3"/.test(url + loaded.source) ? null : loaded;
    }`,
  );
  const guard = box.write(
    "guard.mjs",
    'import { register } from "node:module"; register("./hooks.mjs", import.meta.url);',
  );
  const { client } = await connect(box, ["--import", guard]);
  expect(await client.callTool({ name: "get_capacity", arguments: {} })).toMatchObject({
    isError: true,
    content: [{ text: expect.stringContaining("turngate serve") }],
  });
});

test("knows its caller with no variable: by the call's session, the agent's prompt, or the run around it", async ({
  box,
}) => {
  await box.serve();
  for (const id of ["wrapped", "session"]) await box.api("POST", "/v1/turns", { id, threadId: id, leaseMs: 600_000 });
  // The shell stands for an agent that keeps the variable from its servers.
  const args = ["-c", 'env -u TURNGATE_TURN_ID "$@"; exit', "agent", process.execPath, CLI, "mcp"];
  const env = { TURNGATE_DATA_DIR: box.dataDir, TURNGATE_TURN_ID: "wrapped" };
  const transport = new StdioClientTransport({ command: "sh", args, env });
  const client = new Client({ name: "test", version: "1" });
  await client.connect(transport);
  onTestFinished(() => client.close());
  const caller = async (_meta) =>
    (await client.callTool({ name: "get_turn", arguments: {}, _meta })).structuredContent.turn.id;

  expect(await caller()).toBe("wrapped");
  expect(await caller({ "x-codex-turn-metadata": { session_id: "session" } })).toBe("session");
  const agent = await processes.identify(transport.pid);
  const source = { agent: "claude", title: "Claude Code", threadId: "prompted", process: agent };
  await box.api("POST", "/v1/sessions/events", { type: "prompt", id: "agent-0123456789ab", source });
  expect(await caller()).toBe("agent-0123456789ab");
});
