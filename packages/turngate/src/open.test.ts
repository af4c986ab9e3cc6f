import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { promisify } from "node:util";
import { expect, it, onTestFinished } from "vitest";
import { openGate, TurngateError } from "./index.ts";
import { closing, tempDir } from "./testing/harness.ts";

/** Runs a script in a process of its own, with an open `gate`. */
function embedding(script: string) {
  const opening = `
    import { openGate } from ${JSON.stringify(new URL("./index.ts", import.meta.url).href)};
    const gate = await openGate({ dataDir: process.argv[1] });`;
  const args = ["--import", "tsx", "--input-type=module", "-e", opening + script, tempDir()];
  return promisify(execFile)(process.execPath, args, { timeout: 50_000 });
}

it.each([
  ["datadir", { datadir: "x" }],
  ["durability", { durability: "none" }],
  ["procfs", { procfs: 1 }],
  ["turngate/testing", { dataDir: ":memory:" }],
  ["not a URL", { dataDir: "postgres://db/queue" }],
  ["whole path", { dataDir: "~/queue" }],
  ["maxWaiting", { defaults: { maxWaiting: -1 } }],
  ["maxRunningTurns", { settings: { maxRunningTurns: -1 } }],
])("refuses a bad %s with a plain error", async (field, options) => {
  const error = await openGate({ dataDir: tempDir(), ...(options as object) }).catch((caught) => caught);
  expect(error).toBeInstanceOf(TurngateError);
  expect(error).toMatchObject({ code: "invalid_request", message: expect.stringContaining(field) });
});

it("owns its directory until it closes, and keeps settings and finishes in flight", async () => {
  const dataDir = tempDir();
  const first = await closing(openGate({ dataDir, settings: { maxRunningTurns: 3 } }));
  await expect(openGate({ dataDir })).rejects.toMatchObject({ code: "locked" });
  const { id } = await first.submit();
  await Promise.all([first.finish(id), first.close()]);
  const second = await closing(openGate({ dataDir }));
  expect((await second.settings()).maxRunningTurns).toBe(3);
  expect((await second.get(id)).outcome).toBe("completed");
});

it("lets the process exit once closed", async () => {
  const script = `
    console.log(await gate.run({ leaseMs: 600000, waitTimeoutMs: 600000 }, (turn) => turn.signal.aborted));
    await gate.close();`;
  expect((await embedding(script)).stdout).toContain("false");
});

it("kills a force-stopped process, though its own exits at once", async () => {
  const victim = spawn("sleep", ["600"], { stdio: "ignore" });
  onTestFinished(() => void victim.kill("SIGKILL"));
  const exited = once(victim, "exit");
  await embedding(`
    const { id } = await gate.submit();
    await gate.renew(id, { pid: ${victim.pid} });
    await gate.forceStop(id);
    process.exit();`);
  expect(await exited).toEqual([null, "SIGKILL"]);
});

it("lifts for good, with none, each limit that the defaults set", async () => {
  const dataDir = tempDir();
  const limits = <Value>(value: Value) => ({
    maxRunningTurns: value,
    maxRunningTools: value,
    providers: { p: { maxConcurrent: value, models: { m: { tokensPerMinute: value } } } },
    pools: { hosts: { requestsPerMinute: value } },
    tenants: { acme: { maxWaiting: value } },
  });
  const defaults = { ...limits(1), interactiveSlots: 1 };
  const first = await closing(openGate({ dataDir, defaults }));
  await first.updateSettings(limits("none" as const));
  await expect(first.updateSettings({ maxWaiting: "none" } as never)).rejects.toMatchObject({ field: "maxWaiting" });
  await first.close();
  const gate = await closing(openGate({ dataDir, defaults }));
  const { maxRunningTurns, maxRunningTools, interactiveSlots, providers, pools, tenants } = await gate.settings();
  expect([maxRunningTurns, maxRunningTools, interactiveSlots]).toEqual([null, null, 1]);
  expect([providers, pools, tenants]).toEqual([{ p: { models: { m: {} } } }, { hosts: {} }, { acme: {} }]);
  expect([(await gate.submit()).state, (await gate.submit()).state]).toEqual(["running", "running"]);
  expect(await gate.updateSettings(limits(null))).toMatchObject(defaults);
});

it("applies defaults only where the operator has chosen nothing, and does not store them", async () => {
  const dataDir = tempDir();
  const defaults = { maxRunningTurns: 2, providers: { p: { maxConcurrent: 1, requestsPerMinute: 60 } } };
  const first = await closing(openGate({ dataDir, defaults }));
  await first.updateSettings({ maxRunningTurns: 5, providers: { p: { maxConcurrent: 3 } } });
  await first.close();
  const second = await closing(openGate({ dataDir, defaults }));
  const chosen = { maxRunningTurns: 5, providers: { p: { maxConcurrent: 3, requestsPerMinute: 60 } } };
  expect(await second.settings()).toMatchObject(chosen);
  expect((await second.updateSettings({ maxRunningTurns: null })).maxRunningTurns).toBe(2);
  await second.close();
  const { maxRunningTurns, providers } = await (await closing(openGate({ dataDir }))).settings();
  expect([maxRunningTurns, providers]).toEqual([null, { p: { maxConcurrent: 3 } }]);
});

it("keeps the history that a program's defaults kept, for whoever opens the directory without them", async () => {
  const dataDir = tempDir();
  const boundsWith = async (defaults) => {
    const gate = await openGate({ dataDir, defaults });
    const { historyMs, maxHistory } = await gate.settings();
    await gate.close();
    return { historyMs, maxHistory };
  };
  const usual = await boundsWith(undefined);
  const wider = { historyMs: 10 * usual.historyMs, maxHistory: 10 * usual.maxHistory };
  await boundsWith(wider);
  expect(await boundsWith(undefined)).toEqual(wider);
  expect(await boundsWith({ maxRunningTurns: 1 })).toEqual(wider);
  expect(await boundsWith({ maxHistory: 5 })).toEqual({ ...wider, maxHistory: 5 });
  expect(await boundsWith(undefined)).toEqual({ ...wider, maxHistory: usual.maxHistory });
});
