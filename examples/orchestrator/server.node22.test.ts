import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, beforeEach, expect, test } from "vitest";
import { Database } from "./database.ts";

let directory;
let server;
let exited;
let url;

async function start() {
  const args = ["--import", "./in-clone.mjs", "server.ts", directory, "0"];
  // With no MODEL_URL, every call goes to the mock.
  server = spawn(process.execPath, args, { cwd: import.meta.dirname, env: {}, stdio: ["ignore", "pipe", "inherit"] });
  exited = once(server, "exit");
  url = String((await Promise.race([once(server.stdout, "data"), exited]))[0]).trim();
}

async function stop(signal) {
  server.kill(signal);
  return (await exited)[0];
}

const post = async (path, body) => (await fetch(url + path, { method: "POST", body: JSON.stringify(body) })).json();
const say = (threadId, prompt) => post("/messages", { threadId, prompt });
const read = async ({ id }) => (await fetch(`${url}/runs/${id}`)).json();
const run = (sent) => expect.poll(() => read(sent));

/** The run that `parent` has delegated, once there is one. */
async function childOf(parent) {
  await run(parent).toMatchObject({ turn: { state: "suspended" } });
  return { id: (await read(parent)).turn.waitingOn.blockedBy[0] };
}

const hasProcfs = existsSync("/proc/thread-self/children");
/** The kernel lists a process's children oldest first. */
const agents = () => readFileSync(`/proc/${server.pid}/task/${server.pid}/children`, "utf8").match(/\d+/g) ?? [];

beforeEach(() => {
  directory = mkdtempSync(join(tmpdir(), "turngate-example-"));
  return start();
});

afterEach(async () => {
  await stop("SIGKILL");
  rmSync(directory, { recursive: true });
});

test("a follow-up, a scheduled run and a delegated task share one slot", async () => {
  await say("chat", "hello");
  const followUp = await say("chat", "and then");
  const scheduled = await post("/schedules", { prompt: "report", inMs: 0 });
  const parent = await say("research", "delegate look it up");
  const requestUsage = { inputTokens: 3, outputTokens: 4 };
  await run(followUp).toMatchObject({ outcome: "completed", reply: "and then (after: hello)", turn: { requestUsage } });
  await run(scheduled).toMatchObject({ outcome: "completed", reply: "report" });
  await run(parent).toMatchObject({ outcome: "completed", reply: "The helper said: look it up" });
  expect(await post("/messages", { prompt: "hello" })).toEqual({ error: expect.stringContaining("threadId") });
});

test.runIf(hasProcfs)("a chat's agent stays between turns and is measured, and one that dies fails alone", async () => {
  await run(await say("chat", "hello")).toMatchObject({ outcome: "completed" });
  const [resident] = agents();
  const parent = await say("chat", "delegate sleep 600");
  await run(await childOf(parent)).toMatchObject({ draft: "sleep 600" });
  expect(agents()).toEqual([resident, expect.any(String)]);
  await fetch(`${url}/threads/chat`, { method: "DELETE" });
  await run(parent).toMatchObject({ outcome: "cancelled" });

  const streaming = await say("other", "sleep 600");
  await run(streaming).toMatchObject({ draft: "sleep 600", turn: { peakBytes: expect.any(Number) } });
  process.kill(Number(agents().at(-1)), "SIGKILL");
  await run(streaming).toMatchObject({ outcome: "failed", turn: { endReason: { message: "The agent has died" } } });
  await run(await say("chat", "again")).toMatchObject({ reply: "again (after: hello)" });
});

test("after kill -9, started messages are lost and everything that waited runs", async () => {
  const parent = await say("chat", "delegate sleep 600");
  const child = await childOf(parent);
  await run(child).toMatchObject({ draft: "sleep 600" });
  const followUp = await say("chat", "still there?");
  expect(followUp.turn).toMatchObject({ state: "waiting", waitingOn: { reason: "thread_order" } });
  const scheduled = await post("/schedules", { prompt: "report", inMs: 0 });
  await stop("SIGKILL");

  // What a crash between the commit and the submit leaves behind.
  const db = new Database(join(directory, "app.db"));
  const unsent = db.addRun({ id: "unsent", threadId: "chat", prompt: "last", source: "chat" });
  db.close();

  await start();
  await run(unsent).toMatchObject({ outcome: "completed", reply: "last (after: still there?)" });
  await run(followUp).toMatchObject({ outcome: "completed", turn: { attempt: 1 } });
  await run(scheduled).toMatchObject({ outcome: "completed", turn: { attempt: 1 } });
  await run(parent).toMatchObject({ outcome: "lost", turn: { attempt: 1 } });
  await run(child).toMatchObject({ turn: { outcome: "lost" } });
});

test("a scheduled run that was cut short runs again", async () => {
  const scheduled = await post("/schedules", { prompt: "delegate sleep 600", inMs: 0 });
  await run(scheduled).toMatchObject({ turn: { state: "suspended", attempt: 1 } });
  await stop("SIGKILL");
  await start();
  await run(scheduled).toMatchObject({ turn: { state: "suspended", attempt: 2 } });
});

test("a message overtakes scheduled runs, and a thread is cancelled with its reasons", async () => {
  const first = await say("chat", "sleep 600");
  const followUp = await say("chat", "never");
  const scheduled = await post("/schedules", { prompt: "sleep 600", inMs: 0 });
  await run(scheduled).toMatchObject({ turn: { state: "waiting", priority: "background" } });
  const other = await say("other", "hello");
  await fetch(`${url}/threads/chat`, { method: "DELETE" });
  await run(other).toMatchObject({ outcome: "completed" });
  await run(first).toMatchObject({ outcome: "cancelled", turn: { endReason: { code: "stopped" } } });
  await run(followUp).toMatchObject({ outcome: "cancelled", turn: { endReason: { code: "removed" } } });
});

test("SIGTERM lets the running agent and its helper finish, and keeps the queue", async () => {
  const first = await say("chat", "delegate sleep 1");
  const second = await say("chat", "next");
  await run(first).not.toMatchObject({ turn: { state: "waiting" } });
  expect(await stop("SIGTERM")).toBe(0);
  await start();
  await run(second).toMatchObject({ outcome: "completed", reply: "next (after: The helper said: sleep 1)" });
});
