import { join } from "node:path";
import { expect } from "vitest";
import { startAgent } from "../testing/agent.ts";
import { fakeHost } from "../testing/fake-host.ts";
import { test, until } from "../testing/sandbox.ts";

const GROWER = join(import.meta.dirname, "../testing/grower.mjs");

test("case 141: a pause and an end show in status, top, the status line, show, the report, the log and the metrics", async ({
  box,
}) => {
  const host = fakeHost(join(box.dir, "host"));
  host.set({ availableMemory: 7 });
  const server = await box.serve("--guard", ...host.flags);
  const out = async (...args: string[]) => (await box.cli(...args)).stdout;
  const line = async (session_id: string) => {
    const { child, done } = box.start(["status", "--line"]);
    child.stdin.end(JSON.stringify({ session_id }));
    return (await done).stdout;
  };
  const metrics = async () => {
    const headers = { authorization: `Bearer ${box.read("data/client.token").trim()}` };
    return (await fetch(new URL("/metrics", box.url), { headers })).text();
  };
  await box.api("POST", "/v1/turns", { id: "agent", label: "agent", threadId: "mine", leaseMs: 600_000 });
  const grower = box.spawn(process.execPath, [GROWER]);
  await grower.prints("grown");
  const tool = { id: "grow", kind: "tool", parentId: "agent", label: "secret build" };
  await box.api("POST", "/v1/turns", { ...tool, leaseMs: 600_000 });
  await box.api("POST", "/v1/turns/grow/renew", { pid: grower.child.pid });
  await until(async () => (await box.turn(tool.label)).peakBytes);

  host.set({ availableMemory: 0.7 });
  await until(async () => (await box.turn(tool.label)).paused);
  const status = await out("status");
  expect(status).toMatch(/^Guard: memory is short, with 109 MiB available · 1 command paused/m);
  expect(status).toMatch(/^ {2}Paused for \d+ s: secret build, at \d+ MiB \(agent\)\n {2}\d+ s ago: Paused secret/m);
  expect(status).toMatch(/^└ grow +paused \(tool\)/m);
  expect(await out("top", "--once")).toMatch(/^Guard: memory is short.*^ {2}secret build +paused +\d+ MiB/ms);
  expect(await line("mine")).toMatch(/^turngate: paused secret build at \d+ MiB for \d+ s · memory is short\n$/);
  expect(await line("another")).toMatch(/^turngate: \d running, 0 waiting · memory is short\n$/);
  expect(await metrics()).toMatch(/^turngate_guard_paused\{.*\} 1$/m);

  await box.api("PATCH", "/v1/settings", { memory: { maxPauseMs: 1000 } });
  expect((await grower.done).signal).toBe("SIGKILL");
  await until(async () => (await box.turn(tool.label)).state === "ended");
  expect(await line("mine")).toMatch(/^turngate: ended secret build at \d+ MiB · out of memory, with 109 MiB left\n$/);
  expect(await out("show", "grow")).toMatch(/^End reason +out_of_memory: .*^Paused for memory +\d+ m?s$/ms);
  expect(await out("report")).toMatch(/^The guard paused 1 of them, for \d+ s in all, and ended 1 for lack of memory/m);
  expect(await out("doctor")).toMatch(/^The guard: can pause and end commands here.*s ago: Ended secret build/ms);
  const scraped = await metrics();
  expect(scraped).toMatch(/^turngate_guard_paused\{.*\} 0$/m);
  expect(scraped).toMatch(/^turngate_guard_acts_total\{.*act="ended".*\} 1$/m);
  const logged = server.output.stderr.split("\n").filter((each) => each.includes('"guard.'));
  expect(logged.map((each) => JSON.parse(each))).toMatchObject([
    { level: "warn", event: "guard.paused", id: "grow", threadId: "mine", pid: grower.child.pid },
    { level: "warn", event: "guard.ended", id: "grow", cause: "pausedTooLong" },
  ]);
  expect(scraped + server.output.stderr).not.toContain("secret");
});

test("an agent's paused command shows in its session, until the guard is turned off", async ({ box }) => {
  const host = fakeHost(join(box.dir, "host"));
  await box.serve("--guard", ...host.flags);
  const agent = startAgent(box, "claude");
  const session = agent.session("mine");
  await session.prompt();
  const command = `"${process.execPath}" "${GROWER}"`;
  await session.before(command);
  agent.run(command);
  const commands = async () => (await box.status()).hosts[0]?.sessions[0]?.commands ?? [];
  await until(async () => (await commands()).some(({ bytes }) => bytes > 2 ** 28));

  host.set({ availableMemory: 2 });
  await until(async () => (await commands())[0]?.state === "paused");
  const { child, done } = box.start(["status", "--line"]);
  child.stdin.end('{"session_id":"mine"}');
  expect((await done).stdout).toMatch(/^turngate: paused .* at \d+ MiB for \d+ s · memory is short\n$/);
  expect((await box.cli("top", "--once")).stdout).toMatch(/^Claude Code in .* working .*\n {2}\S.* paused +\d+ MiB/m);

  await box.api("PATCH", "/v1/settings", { memory: { guard: false } });
  await until(async () => (await commands())[0]?.state === "running");
  expect((await box.cli("status")).stdout).toContain("Guard: off.");
  expect((await session.turns())[0]).toMatchObject({ paused: false, pausedMs: expect.toSatisfy((ms) => ms > 0) });
});
