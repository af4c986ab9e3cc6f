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

test("adaptive bounds come from a file, dotted keys or JSON, and count as a control", async ({ box }) => {
  const file = box.write("gate.yaml", "providers:\n  ai:\n    maxConcurrent: { min: 2, max: 8 }\n");
  expect((await box.serve("--config", file)).output.stdout).toContain("quotas on 1 provider");
  expect(await box.cli("run", "--provider", "ai", "true")).toMatchObject({ code: 0, stderr: "" });
  expect((await box.cli("status")).stdout).toMatch(/^ai +provider +0 ?(\/|of) ?2 /m);
  const key = "providers.ai.maxConcurrent";
  for (const [words, maxConcurrent] of [
    [[`${key}.max=9`], { min: 2, max: 9 }],
    [[`${key}=3`], 3],
    [[`${key}.min=1`, `${key}.max=4`], { min: 1, max: 4 }],
    [[`${key}={"min": 5, "max": 6}`], { min: 5, max: 6 }],
    [[`${key}=null`], undefined],
  ] as const) {
    const { stdout } = await box.cli("settings", "set", "--json", ...words);
    expect(JSON.parse(stdout).providers.ai?.maxConcurrent).toEqual(maxConcurrent);
  }
});

test("bad adaptive bounds name the field and the fix", async ({ box }) => {
  await box.serve();
  for (const [rest, complaint] of [
    ["=1-4", ' must be a whole number .*, or { "min": …, "max": … }, or "none"; got "1-4"'],
    [".max=4", ".min is missing: give it a value"],
    ['={"min": 0, "max": 4}', ".min must be a whole number .*; got 0"],
    ['={"min": 5, "max": 4}', ".min must be at most max \\(4\\); got 5"],
    ['={"min": 1, "max": 4, "start": 2}', ".start is not a known field: use one of min, max"],
  ]) {
    expect(await box.cli("settings", "set", `pools.p.maxConcurrent${rest}`)).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(`^turngate: pools.p.maxConcurrent${complaint}\n$`),
    });
  }
  const file = box.write("gate.yaml", "pools:\n  p:\n    maxConcurrent:\n      min: 0\n      max: 4\n");
  const { stderr } = await box.cli("serve", "--port", "0", "--data-dir", "other", "--config", file);
  expect(stderr).toMatch(/^turngate: .*line 4.*maxConcurrent\.min must be .*\n$/);
});

test("one host can go without the general caps, and null puts it back under them", async ({ box }) => {
  await box.serve();
  const own = `hosts[${(await box.status()).hosts[0]?.name}]`;
  const set = (value: string) => [`${own}.maxRunningTurns=${value}`, `${own}.maxRunningTools=${value}`];
  await box.cli("settings", "set", "maxRunningTurns=1", "maxRunningTools=1", ...set("None"));
  for (const kind of ["turn", "turn", "tool", "tool"]) {
    expect(await box.api("POST", "/v1/turns", { kind })).toMatchObject({ state: "running" });
  }
  expect((await box.cli("settings", "set", ...set("0"))).stderr).toMatch(/from 1 to 1024.*none/);
  await box.cli("settings", "set", ...set("null"));
  expect((await box.status()).hosts[0]?.maxRunningTurns).toBe(1);
});
