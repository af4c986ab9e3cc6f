import { DEFAULT_SETTINGS } from "@turngate/contracts";
import { expect } from "vitest";
import { test } from "../testing/sandbox.ts";

test("a change shows, applies at once, and null undoes it", async ({ box }) => {
  await box.serve("--max-running", "1");
  await box.job("first");
  const second = await box.job("second");
  const changed = await box.cli("settings", "set", "maxRunningTurns=2", "pools[a.b].burstMs=5s");
  expect(changed.stdout).toBe("maxRunningTurns     2\npools[a.b].burstMs  5000 (5 s)\n");
  await second.running();
  expect((await box.cli("settings")).stdout).toMatch(/^pools\[a\.b\]\.burstMs +5000/m);
  await box.cli("settings", "set", '{"maxRunningTurns": null, "pools": null}');
  expect(JSON.parse((await box.cli("settings", "show", "--json")).stdout)).toEqual(DEFAULT_SETTINGS);
});

test("one bad value refuses the whole change", async ({ box }) => {
  await box.serve();
  expect(await box.cli("settings", "set", "paused=true", "maxRunningTurns=many")).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/^turngate: .*maxRunningTurns.*\n$/),
  });
  expect((await box.cli("settings", "set", "pools.a.b.maxConcurrent=1")).stderr).toContain("in brackets");
  expect(await box.api("GET", "/v1/settings")).toEqual(DEFAULT_SETTINGS);
});
