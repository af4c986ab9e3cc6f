import { setTimeout as work } from "node:timers/promises";
import type { Report } from "@turngate/contracts";
import type { Page } from "playwright-core";
import { expect } from "vitest";
import { expectNoAxeViolations, test } from "../testing/browser.ts";
import type { TestServer } from "../testing/server.ts";

const TURNS_PER_CAP = 30;

async function toReport(opening: Promise<Page>) {
  const page = await opening;
  await page.getByRole("navigation").getByRole("link", { name: "Report" }).click();
  return page;
}

async function makeHistory(server: TestServer) {
  for (const cap of [1, 2, 3]) {
    await server.api("PATCH", "/v1/settings", {
      maxRunningTurns: cap,
      providers: { "<i>local</i>": { inputPricePerMillion: 2000 } },
    });
    const turns = Array.from({ length: TURNS_PER_CAP }, async (_, index) => {
      const id = `${cap}-${index}`;
      await server.api("POST", "/v1/turns", { id, provider: "<i>local</i>", tenant: "<b>acme</b>" });
      await server.api("POST", `/v1/turns/${id}/wait`, {});
      await work(30);
      await server.api("POST", `/v1/turns/${id}/finish`, {
        usage: { inputTokens: 10, cachedInputTokens: 6, cacheWriteTokens: 1 },
      });
    });
    await Promise.all(turns);
  }
}

test("says what to do without history, and shows the server's report once there is some", async ({ server, open }) => {
  const page = await toReport(open({ role: "client" }));
  await page.getByRole("heading", { name: "Nothing to report yet" }).waitFor();
  await expectNoAxeViolations(page);

  await makeHistory(server);
  await page.getByRole("button", { name: "Refresh" }).click();
  const report = await server.api<Report>("GET", "/v1/report");
  await page.getByText(`From ${3 * TURNS_PER_CAP} ended turns`).waitFor();
  expect(await page.getByRole("region", { name: "Narrowest limit" }).textContent()).toContain(
    report.narrowest?.finding,
  );
  expect(report.sections.map(({ kind }) => kind)).toEqual(["host", "provider"]);
  for (const { kind, name, finding, levels } of report.sections) {
    const card = page.getByRole("region", { name: `${kind === "host" ? "Host" : "Provider"} ${name}`, exact: true });
    expect(await card.textContent()).toContain(finding);
    expect(await card.getByRole("img").locator("rect").count()).toBe(levels.length);
    expect(await card.locator("tbody tr > :nth-child(4)").allTextContents()).toEqual(
      levels.map(({ completed }) => String(completed)),
    );
  }
  const cells = (name: string) => page.getByRole("region", { name }).locator("tbody tr > *").allTextContents();
  expect(await cells("Tokens by tenant")).toEqual(["<b>acme</b>", "900", "540", "90", "0", "1.80", "0"]);
  expect(await cells("Waits by priority")).toEqual(["normal", "turn", "90", expect.any(String), "Host's cap"]);
  await expectNoAxeViolations(page);

  const phone = await toReport(open({ theme: "dark", viewport: { width: 375, height: 800 } }));
  await phone.getByRole("heading", { name: "Narrowest limit" }).waitFor();
  await expectNoAxeViolations(phone);
  expect(await phone.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(375);
});

test("charges a pause to the pause, and to the cap only the time behind it", async ({ server, open }) => {
  await server.api("PATCH", "/v1/settings", { maxRunningTurns: 1 });
  for (const id of ["a", "b"]) await server.api("POST", "/v1/turns", { id, leaseMs: 600_000 });
  await server.api("PATCH", "/v1/settings", { paused: true });
  const page = await toReport(open());
  await server.api("POST", "/v1/turns/a/finish", {});
  const waited = async () => (await server.api("GET", "/v1/turns/b")).waitedMs;
  const { capacity = 0 } = await waited();
  await expect.poll(async () => (await waited()).paused).toBeGreaterThan(2 * capacity + 100);
  await server.api("PATCH", "/v1/settings", { paused: false });
  await server.api("POST", "/v1/turns/b/finish", {});

  await page.getByRole("button", { name: "Refresh" }).click();
  await page.getByText("From 2 ended turns").waitFor();
  expect(await page.getByRole("region", { name: "Waits by priority" }).getByRole("cell").last().textContent()).toBe(
    "Pause",
  );
  const { narrowest } = await server.api<Report>("GET", "/v1/report");
  expect(narrowest?.waitedMs ?? 0).toBe(Math.round(capacity));
});
