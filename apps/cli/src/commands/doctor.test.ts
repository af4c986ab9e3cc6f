import { join } from "node:path";
import { expect } from "vitest";
import { fakeHost } from "../testing/fake-host.ts";
import { test } from "../testing/sandbox.ts";

test("with no server, tells each sensor's state, reading and source", async ({ box }) => {
  const host = fakeHost(join(box.dir, "host"));
  host.set({ memorySome: 12.5 });
  box.write("host/proc/pressure/io", "nonsense");
  const limit = box.write("host/cgroup/memory.max", String(2 ** 30));
  const { code, stdout } = await box.cli("doctor", ...host.flags);
  expect(code).toBe(0);
  expect(stdout).toMatch(/^memory pressure \(some\) +works +12.5% +\S+host\/proc\/pressure\/memory$/m);
  expect(stdout).toMatch(/^I\/O pressure +unreadable /m);
  expect(stdout).toMatch(/^CPU load +missing /m);
  expect(stdout).toContain(`meminfo, ${limit}\n`);
  expect(stdout).toContain("Memory: 1 GiB available of 1 GiB\nProcess trees: can be measured");
  expect(stdout).toMatch(/^Server: not reached.*turngate serve/m);
  expect(stdout).not.toContain("psi=1");
});

test.for([
  ["6.1.0-18-amd64", "Add psi=1"],
  ["4.18.0-513.el8.x86_64", "Add psi=1"],
  ["4.19.0", "4.20 or later"],
  ["6.6.87.2-microsoft-standard-WSL2", ".wslconfig"],
  ["4.4.0 #1 SMP Sun Jan 10 15:06:54 PST 2016", "gVisor has none"],
])("without pressure on Linux %s, says %s", async ([version, fix], { box }) => {
  const host = fakeHost(join(box.dir, "host"), { psi: false });
  box.write("host/proc/version", `Linux version ${version}\n`);
  const report = JSON.parse((await box.cli("doctor", "--json", ...host.flags)).stdout);
  expect(report.sensors[0]).toMatchObject({ name: "memorySome", state: "missing", value: null });
  expect(report.advice[0]).toContain(fix);
});

test("recognises a container on cgroup v1", async ({ box }) => {
  await box.spawn("mkdir", ["-p", "proc/self", "memory"]).done;
  box.write("proc/self/cgroup", "4:memory:/\n");
  const mounts = ["1 0 0:1 / / rw - overlay overlay rw", `2 1 0:2 / ${box.dir}/memory rw - cgroup cgroup rw,memory`];
  box.write("proc/self/mountinfo", mounts.join("\n"));
  expect((await box.cli("doctor", "--procfs", "proc")).stdout).toMatch(
    /The guard: cannot work here.*cgroup v1.*container.*memory limit/s,
  );
});

test("shows the server's own view, whether a control is on, and a server that is frozen", async ({ box }) => {
  const host = fakeHost(join(box.dir, "host"));
  host.set({ ioFull: 50 });
  const server = await box.serve(...host.flags);
  expect((await box.cli("doctor")).stdout).toMatch(/^Controls: none.*^I\/O pressure +50.0% +severe$/ms);
  await box.cli("settings", "set", "paceByHostLoad=true");
  expect(JSON.parse((await box.cli("doctor", "--json")).stdout).server).toMatchObject({
    controls: ["pacing by host load"],
    hosts: [{ pressure: "severe" }],
  });
  server.child.kill("SIGSTOP");
  expect((await box.cli("doctor")).stdout).toContain("Server: not reached. No answer");
});

test("a folder that does not exist is bad input", async ({ box }) => {
  const stderr = expect.stringMatching(/^turngate: cgroup "nowhere" does not exist.*\n$/);
  expect(await box.cli("doctor", "--cgroup", "nowhere")).toMatchObject({ code: 2, stdout: "", stderr });
});
