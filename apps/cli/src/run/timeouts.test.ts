import { basename } from "node:path";
import { expect } from "vitest";
import { CLI, test, until } from "../testing/sandbox.ts";

/** Prints its pid, and outlives SIGTERM. */
const STUBBORN = ["sh", "-c", 'trap "echo ignored" TERM; echo "pid $$."; while :; do sleep 1; done'];

function isAlive(stdout: string): boolean {
  try {
    return process.kill(Number(/pid (\d+)/.exec(stdout)?.[1]), 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== "ESRCH";
  }
}

test("a timeout stops the command and exits 124, however the command then ends", async ({ box }) => {
  await box.serve();
  box.write("list", "0\n600\n");
  const results = await Promise.all([
    box.cli("run", "--label", "slow", "--timeout", "1s", "sleep", "600"),
    box.cli("run", "--label", "polite", "--timeout", "1s", "sh", "-c", 'trap "exit 0" TERM; sleep 600 & wait'),
    box.cli("run", "--label", "idle", "--idle-timeout", "1s", "sleep", "600"),
    box.cli("run", "--label", "abrupt", "--timeout", "1s", "--grace", "0", ...STUBBORN),
    box.cli("batch", "list", "--timeout", "3s", "sleep"),
  ]);
  for (const result of results)
    expect(result).toMatchObject({ code: 124, stderr: expect.stringContaining("timed out") });
  expect(results[4].stderr).toContain("1 succeeded, 1 failed");
  for (const label of ["slow", "polite", "idle", "abrupt", `sleep in ${basename(box.dir)}, line 2`]) {
    const code = label === "idle" ? "idle_timeout" : "run_timeout";
    expect(await box.turn(label)).toMatchObject({ outcome: "failed", endReason: { code } });
  }
});

test("a command that uses the CPU is not idle", async ({ box }) => {
  await box.serve();
  const busy = "for (const end = Date.now() + 5000; Date.now() < end; );";
  expect(await box.cli("run", "--idle-timeout", "4s", process.execPath, "-e", busy)).toMatchObject({ code: 0 });
  expect((await box.cli("show", (await box.turns())[0].id)).stdout).toMatch(/^Peak memory +[\d.]+ MiB\nCPU time +\d/m);
});

test.for(["run", "batch"])("%s kills what ignores SIGTERM after the grace, across a restart", async (name, { box }) => {
  const server = await box.serve("--max-running", "1");
  const list = name === "batch" ? [box.write("list", "one\n")] : [];
  const run = box.start([name, ...list, "--label", "hung", "--timeout", "1s", "--grace", "4s", ...STUBBORN]);
  await run.prints("pid ");
  await box.api("POST", "/v1/turns", { id: "next", leaseMs: 600_000 });
  await run.prints("ignored");
  server.child.kill("SIGKILL");
  await server.done;
  await box.serve();
  expect(await run.done).toMatchObject({ code: 124 });
  await until(() => !isAlive(run.output.stdout));
  const { startedAt, endedAt, ...hung } = await box.turn("hung");
  expect(hung).toMatchObject({ outcome: "failed", endReason: { code: "run_timeout" } });
  expect(Date.parse(endedAt) - Date.parse(startedAt)).toBeGreaterThanOrEqual(4900);
  expect(await box.api("GET", "/v1/turns/next")).toMatchObject({ state: "running" });
});

test("run and batch wait for a server that restarts, and not beyond their wait timeout", async ({ box }) => {
  const server = await box.serve();
  const { id } = await box.api("POST", "/v1/turns", { tenant: "acme", leaseMs: 600_000 });
  server.child.kill("SIGTERM");
  await server.done;
  const waiting = [
    box.start(["run", "--wait-timeout", "1min", "echo", "ran"]),
    box.start(["batch", box.write("list", "ran\n"), "--wait-timeout", "1min", "echo"]),
    box.start(["run", "--tool", "echo", "ran"], { TURNGATE_TURN_ID: id }),
  ];
  const hasty = await box.cli("run", "--wait-timeout", "200ms", "echo", "ran");
  expect(hasty).toMatchObject({ code: 124, stdout: "", stderr: expect.stringContaining("turngate serve") });
  for (const each of waiting) await each.prints("Waiting for the server");
  await box.serve();
  for (const each of waiting) expect(await each.done).toMatchObject({ code: 0, stdout: "ran\n" });
  const left = (await box.turns()).map(({ waitTimeoutMs }) => waitTimeoutMs ?? Infinity);
  expect(Math.min(...left)).toBeLessThan(60_000);
});

test("a nested run inherits, even from a run that has ended, and a failure says how", async ({ box }) => {
  await box.serve("--max-running", "1");
  const share = { priority: "background", tenant: "acme" };
  const inner = [process.execPath, CLI, "run", "--label", "inner", "sh", "-c", "exit 3"];
  await box.cli("run", "--label", "outer", "--priority", "background", "--tenant", "acme", ...inner);
  const endReason = { code: "exit", message: "The command failed: exit code 3" };
  const { id } = await box.turn("outer");
  expect(await box.turn("inner")).toMatchObject({ ...share, parentId: id, endReason });
  await box.start(["run", "--label", "late", "no-such-program"], { TURNGATE_TURN_ID: id }).done;
  await box.cli("batch", box.write("list", "x\n"), "--tenant", "zed", "--label", "job", "false");
  expect([await box.turn("late"), await box.turn("job")]).toMatchObject([
    { ...share, parentId: null, endReason: { code: "exit", message: "command not found" } },
    { tenant: "zed", endReason: { code: "exit", message: "exit code 1" } },
  ]);
});

test("--max-tokens stops a command whose calls have used more, and status shows its tenant's budget", async ({
  box,
}) => {
  await box.serve();
  await box.cli("settings", "set", "tenants.acme.budget.tokens=1000", "tenants.acme.budget.per=day");
  const polite = ["sh", "-c", 'trap "exit 0" TERM; echo ready; sleep 600 & wait'];
  const run = box.start(["run", "--label", "hungry", "--tenant", "acme", "--max-tokens", "100", ...polite]);
  await run.prints("ready");
  const call = await box.api("POST", "/v1/turns", { kind: "request", parentId: (await box.turn("hungry")).id });
  await box.api("POST", `/v1/turns/${call.id}/finish`, { usage: { outputTokens: 101 } });
  expect(await run.done).toMatchObject({ code: 1, stderr: expect.stringContaining("more than its 100 tokens") });
  expect((await box.cli("status")).stdout).toMatch(/^tenant acme +day +\S.* 101 of 1,000 tokens$/m);
});
