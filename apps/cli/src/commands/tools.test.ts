import { join } from "node:path";
import { expect } from "vitest";
import { fakeHost } from "../testing/fake-host.ts";
import { CLI, test, until } from "../testing/sandbox.ts";

test("a tool belongs to the turn around it, which keeps its slot, and tools nest at a cap of one", async ({ box }) => {
  await box.serve("--max-running", "1", "--max-tools", "1");
  const agent = await box.job("agent");
  await agent.running();
  const inAgent = { TURNGATE_TURN_ID: agent.id };
  const inner = [process.execPath, CLI, "run", "--tool", "--label", "inner", "sh", "-c", "echo up; read -r _"];
  const outer = box.start(["run", "--tool", "--label", "outer", "--", ...inner], inAgent);
  await outer.prints("up\n");
  box.write("list", "a\n");
  const batch = box.start(["batch", "list", "--tool", "--label", "item", "echo"], inAgent);
  await until(async () => (await box.turn("item")).waitingOn?.reason === "tool_limit");
  expect(await box.turns()).toMatchObject([
    { state: "running" },
    { kind: "tool", state: "running", parentId: agent.id, blocksParent: false },
    { kind: "tool", state: "running", parentId: (await box.turn("outer")).id },
    { kind: "tool", state: "waiting", parentId: agent.id },
  ]);
  outer.child.stdin.end("\n");
  expect(await outer.done).toMatchObject({ code: 0, stderr: "" });
  expect(await batch.done).toMatchObject({ code: 0, stdout: "a\n" });
});

test("status and doctor explain what commands are promised, and so do the metrics", async ({ box }) => {
  const { flags } = fakeHost(join(box.dir, "host"));
  box.write("host/proc/stat", ["cpu", "cpu0", "cpu1"].map((name) => `${name} 1 0 1 100 0 0 0 0 0 0\n`).join(""));
  await box.serve("--pace", ...flags);
  await box.api("PATCH", "/v1/settings", { cpu: { forecast: false } });
  await box.api("POST", "/v1/turns", { kind: "tool", memoryBytes: 2 ** 33, cpuCores: 0.5, leaseMs: 600_000 });
  const job = await box.job("big", { flags: ["--memory", "4G", "--cpu", "0.25"] });
  await job.prints("--cpu has no effect");
  for (const command of ["status", "doctor"]) {
    const { stdout } = await box.cli(command);
    expect(stdout).toMatch(/12500 MiB available - 8192 MiB promised - 1563 MiB kept = 2745 MiB spare/);
    expect(stdout).toContain("CPU: 2 cores - 0 used - 0.5 promised + 0.25 leeway = 1.75 spare");
    expect(stdout).toContain("Next: turn big needs 4096 MiB (declared) and 0.25 cores (declared)");
  }
  const headers = { authorization: `Bearer ${box.read("data/client.token").trim()}` };
  const metrics = await (await fetch(`${box.url}/metrics`, { headers })).text();
  const gauges = { tools_running: 1, memory_reserve: 0, memory_tool_room: 0, cpu_used: 0, cpu_promised: 0.5 };
  for (const [name, value] of Object.entries(gauges)) {
    expect(metrics).toMatch(new RegExp(`^turngate_host_${name}\\{.*\\} ${value}$`, "m"));
  }
});

test("commands are learned by program, not by provider or by line, and count as a core at first", async ({ box }) => {
  await box.serve();
  box.write("list", "one\ntwo\n");
  await box.cli("batch", "list", "--provider", "p", "echo");
  await box.cli("run", "--provider", "p", "true");
  const [one, two, other] = (await box.turns()).map(({ profile }) => profile);
  expect([one, two, other]).toEqual([expect.stringMatching(/^echo in /), one, expect.stringMatching(/^true in /)]);
  await (await box.job("cold")).running();
  const [host] = (await box.status()).hosts;
  expect(host?.promises[0]?.cpu).toMatchObject({ expected: 1, basis: "default" });
});

test.for([
  [["--cpu", "many"], "--cpu must be a number"],
  [["--tool", "--thread", "t"], "no place in a thread"],
] as const)("%j is refused", async ([flags, message], { box }) => {
  expect(await box.cli("run", ...flags, "true")).toMatchObject({ code: 125, stderr: expect.stringContaining(message) });
});
