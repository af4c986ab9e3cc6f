import { join } from "node:path";
import { expect } from "vitest";
import { fakeHost } from "../testing/fake-host.ts";
import { test, until } from "../testing/sandbox.ts";

test("lists turns with their reasons, and users' text stays text", async ({ box }) => {
  await box.serve("--max-running", "1");
  for (const id of ["one", "two", "three"]) {
    await box.api("POST", "/v1/turns", { id, label: "\x1b[2Jtidy\x1b]0;title\x07\nup", leaseMs: 600_000 });
  }
  const { stdout } = await box.cli("status", "--limit", "1");
  expect(stdout).toMatch(/^1 running, 2 waiting\n/);
  expect(stdout).toMatch(
    /^one +running .* tidy up\ntwo +waiting #1 .* Waiting for a free slot: 1 of 1 running\. In the way: tidy up\. Setting: maxRunningTurns\n… and 1 more$/m,
  );
  expect(stdout.replaceAll("\n", "")).not.toMatch(/\p{Cc}/u);
  const remote = {
    TURNGATE_DATA_DIR: undefined,
    TURNGATE_URL: box.url,
    TURNGATE_TOKEN: box.read("data/client.token").trim(),
  };
  const json = await box.start(["status", "--json"], remote).done;
  expect(JSON.parse(json.stdout)).toMatchObject({ running: 1, waiting: 2, hosts: [{ maxRunningTurns: 1 }] });
});

test("--watch follows changes through a restart", async ({ box }) => {
  const server = await box.serve();
  const watch = box.start(["status", "--watch"]);
  await watch.prints("0 running");
  server.child.kill("SIGKILL");
  await watch.prints("Waiting for the server");
  await box.serve();
  await box.job("later");
  await watch.prints("1 running");
});

// Each reading is short of entering, enters, stays or leaves.
const TO_SEVERE_AND_BACK = ["calm", "elevated", "elevated", "severe", "severe", "elevated", "calm"];
const ROWS = [
  { signal: "memorySome", readings: [9.9, 10, 4.1, 3.9], levels: ["calm", "elevated", "elevated", "calm"] },
  { signal: "memoryFull", readings: [1.9, 2, 0.6, 10, 4.1, 3.9, 0.4], levels: TO_SEVERE_AND_BACK },
  { signal: "cgroupMemoryFull", readings: [4.9, 5, 2.1, 20, 8.1, 7.9, 1.9], levels: TO_SEVERE_AND_BACK },
  { signal: "ioFull", readings: [9.9, 10, 4.1, 30, 12.1, 11.9, 3.9], levels: TO_SEVERE_AND_BACK },
  { signal: "availableMemory", readings: [10.5, 9.5, 14.5, 3.5, 7.5, 8.5, 15.5], levels: TO_SEVERE_AND_BACK },
];

test.concurrent.for(ROWS)("$signal enters, stays and leaves", async ({ signal, readings, levels }, { box, expect }) => {
  const host = fakeHost(join(box.dir, "host"), { psi: signal !== "availableMemory" });
  await box.serve("--pace", ...host.flags);
  for (const [step, reading] of readings.entries()) {
    host.set({ [signal]: reading });
    await until(async () => {
      const value = (await box.status()).hosts[0]?.signals.find(({ name }) => name === signal)?.value;
      return typeof value === "number" && Math.abs(value - reading) < 0.01;
    });
    const [shown] = JSON.parse((await box.cli("status", "--json")).stdout).hosts;
    expect(shown.signals, `at ${reading}`).toContainEqual(
      expect.objectContaining({ name: signal, level: levels[step] }),
    );
    expect(shown.pressure, `at ${reading}`).toBe(levels[step]);
  }
});

test.concurrent.for([
  { signal: "ioFull", named: "I/O pressure" },
  { signal: "cgroupMemoryFull", named: "cgroup memory pressure" },
])("severe $named alone holds a command until it passes", async ({ signal, named }, { box, expect }) => {
  const host = fakeHost(join(box.dir, "host"));
  host.set({ [signal]: 50 });
  await box.serve("--pace", ...host.flags);
  const job = await box.job("held");
  await job.prints(`${named} is severe`);
  expect((await box.cli("status")).stdout).toMatch(new RegExp(`^${named} +50.0% +severe$`, "m"));
  expect(box.started()).toEqual([]);
  host.set({});
  await job.running();
});

test("shows when a waiting turn is expected to start", async ({ box }) => {
  await box.serve();
  await box.api("PATCH", "/v1/settings", { providers: { slow: { requestsPerMinute: 1 } } });
  for (const id of ["one", "two"]) await box.api("POST", "/v1/turns", { id, provider: "slow", leaseMs: 600_000 });
  expect((await box.cli("status")).stdout).toMatch(/ STARTS IN .*\none .*\ntwo +waiting #1 +\d+ s +~\d+ s /);
});
