import type { Settings, Status } from "@turngate/contracts";
import { expect } from "vitest";
import { expectNoAxeViolations, test } from "../testing/browser.ts";

const GIB = 2 ** 30;

test("shows tools under their turns, and the sum that the next one waits on", async ({ server, open }) => {
  await server.api("PATCH", "/v1/settings", { paceByHostLoad: true, maxRunningTools: 1, cpu: { forecast: false } });
  const page = await open();
  for (const [id, parentId] of [["a"], ["b"], ["build", "a"], ["suite", "a"]]) {
    const kind = parentId && "tool";
    await server.api("POST", "/v1/turns", { id, label: id, kind, parentId, memoryBytes: GIB, leaseMs: 600_000 });
  }
  await expect.poll(() => page.getByTestId("label").allTextContents()).toEqual(["a", "build", "suite", "b"]);
  expect(await page.getByRole("listitem").getByText("Tool", { exact: true }).count()).toBe(2);
  await page.getByText("1 of 1 in tools").waitFor();
  await page.getByText("The next tool needs 1 GiB and 1 core").waitFor();
  await expect
    .poll(() => page.getByRole("table", { name: "Memory forecast" }).getByRole("row").allTextContents())
    .toEqual(["Available12500 MiB", "Promised−3072 MiB", "Kept−1563 MiB", "Spare7865 MiB"]);
  await expectNoAxeViolations(page);
});

test("says that spare cores leave out other load, and when pacing applies despite them", async ({ server, open }) => {
  server.setCpuTicks(0, 100);
  await server.restart();
  await server.api("PATCH", "/v1/settings", { paceByHostLoad: true });
  const page = await open();
  const cores = page.getByText(/^Of 2 cores: 0 used, 0 promised/);
  const pacing = () => page.getByText("Whatever is spare").allTextContents();
  const whileCalm = await cores.textContent();
  expect(whileCalm).toContain("Other programs' load is not counted.");
  expect(await pacing()).toEqual([]);

  server.setCpuTicks(100, 100);
  await expect.poll(pacing).toEqual(["Whatever is spare, pacing slows starts while the CPU is busy"]);
  expect(await cores.textContent()).toBe(whileCalm);
  await expectNoAxeViolations(page);
  server.setHost({ memoryFull: 50 });
  await expect.poll(pacing).toEqual(["Whatever is spare, pacing holds starts while pressure is severe"]);
});

test("sets the cap on tools, the caution and the CPU forecast, past the host's own value", async ({ server, open }) => {
  const host = (await server.api<Status>("GET", "/v1/status")).hosts[0]?.name ?? "";
  await server.api("PATCH", "/v1/settings", { hosts: { [host]: { memory: { caution: 3, rampMs: 5 } } } });
  const page = await open();
  await page.getByRole("navigation").getByRole("link", { name: "Settings" }).click();
  await page.getByRole("switch", { name: "Limit running tools" }).click();
  await page.getByRole("switch", { name: "Forecast CPU" }).click();
  const caution = page.getByLabel("Memory caution");
  expect(await caution.inputValue()).toBe("3");
  await caution.fill("lots");
  await caution.press("Enter");
  await page.getByText("Enter a number from 0").waitFor();
  await caution.fill("1.5");
  await caution.press("Enter");
  const stored = () => server.api<Settings>("GET", "/v1/settings");
  await expect.poll(stored).toMatchObject({ maxRunningTools: 2, cpu: { forecast: false }, memory: { caution: 1.5 } });
  expect((await stored()).hosts).toEqual({ [host]: { memory: { rampMs: 5 } } });
  await expectNoAxeViolations(page);
});
