import { spawn } from "node:child_process";
import { once } from "node:events";
import { HOOK_PATH } from "@turngate/agents";
import { BOUNDS } from "@turngate/contracts";
import { expect, onTestFinished, test } from "vitest";
import { answer, CHAT, eventually, serveGateway, USAGE } from "../../testing/provider.ts";

const ok = (response) => answer(response, 200, USAGE);
const ONE = { provider: { maxConcurrent: 1 } };
const start = (gate, spec) => gate.client("POST", "/v1/turns", { provider: "p", leaseMs: 600_000, ...spec });
const requests = async (gate) => (await gate.client("GET", "/v1/turns?kind=request")).body.turns;

/** Calls from a process of its own, which knows its turn only by the variable. */
async function callFrom(gate, turnId, headers = {}, ...args) {
  const init = { method: "POST", headers, body: '{"model":"m"}' };
  const script = `fetch("http://127.0.0.1:${gate.port}/gateway/p${CHAT}", ${JSON.stringify(init)}).then((r) => process.exit(r.ok ? 0 : 1))`;
  const child = spawn(process.execPath, ["-e", script, ...args], { env: { TURNGATE_TURN_ID: turnId } });
  onTestFinished(() => void child.kill());
  expect((await once(child, "exit"))[0]).toBe(0);
}

test.each([
  { "x-claude-code-session-id": "s" },
  { "session-id": "s", "x-turngate-turn": "first" },
  { "x-opencode-session-id": "child", "x-opencode-parent-session-id": "s" },
])("a call with %j belongs to its session's live turn", async (headers) => {
  const gate = await serveGateway(ok, ONE);
  await start(gate, { id: "first", provider: undefined });
  await start(gate, { id: "own", threadId: "s", priority: "interactive" });
  expect((await gate.call(CHAT, undefined, headers)).status).toBe(200);
  expect(await requests(gate)).toMatchObject([{ parentId: "own", threadId: "s", priority: "interactive" }]);
});

test("a session with no live turn is still the call's thread, and one that cannot be a thread is ignored", async () => {
  const gate = await serveGateway(ok);
  for (const id of ["s", "s".repeat(500)]) await gate.call(CHAT, undefined, { "session-id": id });
  expect((await requests(gate)).map(({ threadId }) => threadId)).toEqual(["s", null]);
});

test.runIf(process.platform === "linux")("a call that names no turn belongs to that of its process", async () => {
  const gate = await serveGateway(ok, ONE);
  await start(gate, { id: "own" });
  await callFrom(gate, "own");
  expect(await requests(gate)).toMatchObject([{ parentId: "own" }]);
});

test.runIf(process.platform === "linux")("a process is still known after a call to another provider", async () => {
  const gate = await serveGateway(ok, ONE);
  await gate.operator("PATCH", "/v1/settings", { providers: { q: { upstream: gate.upstreamUrl } } });
  await start(gate, { id: "own" });
  const script = `
    const agent = new http.Agent({ keepAlive: true, maxSockets: 1 });
    for (const provider of ["q", "p"]) {
      const url = "http://127.0.0.1:${gate.port}/gateway/" + provider + "${CHAT}";
      http.request(url, { method: "POST", agent }, (reply) => reply.resume()).end("{}");
    }`;
  const child = spawn(process.execPath, ["-e", script], { env: { TURNGATE_TURN_ID: "own" } });
  onTestFinished(() => void child.kill());
  await eventually(async () => expect(await requests(gate)).toHaveLength(2));
  expect((await requests(gate))[1]).toMatchObject({ provider: "p", parentId: "own" });
});

test("case 107: a session's calls belong to the turn that its hooks run in, with no process to go by", async () => {
  const gate = await serveGateway(ok, { provider: { maxConcurrent: 2 } });
  await start(gate, { id: "own" });
  const prompt = { agent: "claude", type: "prompt", session: "s", atMs: Date.now(), outerTurnId: "own" };
  await gate.client("POST", HOOK_PATH, prompt);
  await gate.call(CHAT, undefined, { "x-claude-code-session-id": "s" });
  expect(await requests(gate)).toMatchObject([{ parentId: "own" }]);
});

/** A process of the turn that is named as Codex is, and makes no call itself. */
async function codexIn(turnId) {
  const child = spawn("/bin/cat", { argv0: "codex", env: { TURNGATE_TURN_ID: turnId } });
  onTestFinished(() => void child.kill());
  await once(child, "spawn");
}

test.each([
  [{ label: "summarise the claude pricing page" }, "x-claude-code-session-id"],
  [{ label: "claude", profile: "claude" }, "x-claude-code-session-id"],
  [{ profile: "codex" }, "session-id"],
])("case 107: a call from an unknown session takes nothing from a turn with %j", async (spec, header) => {
  const gate = await serveGateway(ok, ONE);
  await start(gate, { id: "other", tenant: "acme", priority: "interactive", ...spec });
  const reply = gate.call(CHAT, undefined, { [header]: "s" });
  expect(await gate.reach("waiting", 1)).toMatchObject([{ callerId: null, parentId: null, tenant: null }]);
  await gate.client("POST", "/v1/turns/other/finish");
  expect((await reply).status).toBe(200);
});

test.runIf(process.platform === "linux")(
  "an agent's turn is found behind a page of other providers' turns",
  async () => {
    const gate = await serveGateway(ok, ONE);
    const startOther = () => gate.operator("POST", "/v1/turns", { startNow: true, leaseMs: 600_000 });
    for (let count = 0; count < BOUNDS.pageSize; count += 50) await Promise.all(Array.from({ length: 50 }, startOther));
    await gate.operator("POST", "/v1/turns", { id: "paged", provider: "p", startNow: true });
    await codexIn("paged");
    const called = callFrom(gate, "", { "session-id": "s" }, "app-server");
    await eventually(async () => expect(await requests(gate)).toHaveLength(1));
    expect(await requests(gate)).toMatchObject([{ callerId: "paged" }]);
    await called;
  },
);

test.runIf(process.platform === "linux")("a daemon's calls are not those of the turn that started it", async () => {
  const gate = await serveGateway(ok, ONE);
  for (const id of ["first", "second"]) {
    expect((await start(gate, { id })).body.state).toBe("running");
    await codexIn(id);
    await callFrom(gate, "first", { "session-id": id, "x-turngate-turn": "first" }, "app-server");
  }
  await gate.operator("PATCH", "/v1/settings", { providers: { p: { maxConcurrent: 2 } } });
  expect((await start(gate, { id: "third", label: "codex" })).body.state).toBe("running");
  await callFrom(gate, "first", { "session-id": "third" }, "app-server");
  expect((await requests(gate)).map(({ parentId, callerId }) => parentId ?? callerId)).toEqual([
    "first",
    "second",
    null,
  ]);
});

async function hangUp(gate, input) {
  await start(gate, { id: "busy" });
  const sent = gate.open(CHAT, { input });
  const [{ id }] = await gate.reach("waiting", 1);
  const later = gate.call(CHAT, { input: "later" });
  await gate.reach("waiting", 2);
  sent.destroy();
  const becomes = (fields) =>
    eventually(async () => expect((await gate.client("GET", `/v1/turns/${id}`)).body).toMatchObject(fields));
  return { later, becomes, free: () => gate.client("POST", "/v1/turns/busy/finish") };
}

const inputs = (gate) => gate.seen.map(({ body }) => JSON.parse(body).input);

test("a caller that times out and sends the same call again has its old place, each time", async () => {
  const gate = await serveGateway(ok, { ...ONE, gateway: { keepPlaceAfterMs: 0 } });
  const { later, becomes, free } = await hangUp(gate, "old");
  await becomes({ held: true });
  const second = gate.open(CHAT, { input: "old" });
  await becomes({ held: false });
  second.destroy();
  await becomes({ held: true });
  const stranger = gate.call(CHAT, { input: "old" }, { authorization: "Bearer other" });
  await gate.reach("waiting", 3);
  const third = gate.call(CHAT, { input: "old" });
  await becomes({ held: false });
  await free();
  expect((await Promise.all([third, later, stranger])).map((reply) => reply.json())).toEqual([USAGE, USAGE, USAGE]);
  expect(inputs(gate)).toEqual(["old", "later", "old"]);
});

test("a kept place holds nobody up, and is not sent with no caller", async () => {
  const gate = await serveGateway(ok, { ...ONE, gateway: { keepPlaceAfterMs: 0 } });
  const { later, becomes, free } = await hangUp(gate, "old");
  await becomes({ held: true });
  await free();
  await later;
  const [{ id }] = await gate.reach("waiting", 1);
  await gate.operator("POST", `/v1/turns/${id}/unhold`);
  await becomes({ state: "ended" });
  expect(inputs(gate)).toEqual(["later"]);
});

test("a place that nobody comes back for is given up", async () => {
  const gate = await serveGateway(ok, { ...ONE, gateway: { keepPlaceAfterMs: 0, keepPlaceForMs: 50 } });
  const { later, becomes, free } = await hangUp(gate, "old");
  await becomes({ outcome: "cancelled" });
  await free();
  expect((await later).status).toBe(200);
});
