import type { Settings } from "@turngate/contracts";
import { expect } from "vitest";
import { test } from "../testing/sandbox.ts";

const memoryOf = async (box) => ((await box.api("GET", "/v1/settings")) as Settings).memory;

test("setup turns the guard on once, also after a setup that knew none, and leaves it off once it is turned off", async ({
  box,
}) => {
  await box.serve("--pace");
  const setup = async (...flags: string[]) => (await box.cli("setup", "claude", ...flags)).stdout;
  expect(await setup("--dry-run")).toContain("Would turn the guard on");
  expect((await memoryOf(box)).guard).toBe(false);
  expect(await setup()).toMatch(/^Turned the guard on: .*memory.guard=false" turns it off\.$/m);
  expect((await memoryOf(box)).guard).toBe(true);

  await box.api("PATCH", "/v1/settings", { memory: { guard: false } });
  expect(await setup()).toContain("The guard stays off, as you set it.");
  expect((await memoryOf(box)).guard).toBe(false);
});

test("serve --guard says so and keeps the file's other memory settings, and setup respects --no-guard", async ({
  box,
}) => {
  const config = box.write("limits.yaml", "memory:\n  guard: false\n  maxPauseMs: 30s\n");
  const first = await box.serve("--guard", "--config", config);
  expect(first.output.stdout).toMatch(/^Controls: the guard\nThe guard is on: .*memory.guard=false" turns it off\.$/m);
  expect(await memoryOf(box)).toMatchObject({ guard: true, maxPauseMs: 30_000 });
  first.child.kill("SIGTERM");
  await first.done;

  const second = await box.serve("--no-guard", "--config", box.write("reset.yaml", "memory: null\n"));
  expect(second.output.stdout).not.toContain("The guard is on");
  expect((await box.cli("setup", "claude")).stdout).toContain("The guard stays off");
  expect(await memoryOf(box)).toMatchObject({ guard: false, maxPauseMs: 120_000 });
  expect((await box.cli("serve", "--detach", "--guard")).stdout).toMatch(
    /not applied.*memory.guard=true" needs no restart/,
  );
  expect(await box.cli("serve", "--guard", "--no-guard")).toMatchObject({ code: 2 });
});
