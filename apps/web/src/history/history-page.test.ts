import { formatBytes, type TurnPage } from "@turngate/contracts";
import { expect } from "vitest";
import { test } from "../testing/browser.ts";
import type { TestServer } from "../testing/server.ts";
import { expectFitForAll, LEASE_MS, labels, row, submit } from "../testing/turns.ts";

async function addEnded(server: TestServer, count: number, label: string, threadId: string) {
  await server.submitMany(count, { label, threadId, held: true, leaseMs: LEASE_MS });
  await server.api("POST", `/v1/threads/${threadId}/cancel`, {});
}

test("history pages through ended turns, newest first, and says why each ended", async ({ server, open }) => {
  const page = await open({ role: "client" });
  await page.getByRole("link", { name: "History" }).press("Enter");
  await page.getByText("No turn has ended yet").waitFor();
  const message = "<i>disk</i> is full";
  await submit(server, "oldest");
  await server.api("POST", "/v1/turns/oldest/finish", {});
  await server.submitMany(50, { label: "filler", threadId: "t", held: true, leaseMs: LEASE_MS });
  await server.api("POST", "/v1/threads/t/cancel", {});
  await submit(server, "broken", "alive");
  await server.api("POST", "/v1/turns/broken/finish", { outcome: "failed", message });

  await expect.poll(() => labels(page)).toEqual(["broken", ...Array(49).fill("filler")]);
  expect(await row(page, "broken").textContent()).toContain(`Failedbroken${message}`);
  await page.getByRole("link", { name: "Next page" }).press("Enter");
  await page.reload();
  await expect.poll(() => labels(page)).toEqual(["filler", "oldest"]);
  expect(await page.getByRole("link", { name: "Next page" }).count()).toBe(0);
  await expectFitForAll(page);

  await page.getByLabel("Outcome").selectOption("failed");
  await expect.poll(() => labels(page)).toEqual(["broken"]);
  await page.getByRole("link", { name: "broken" }).press("Enter");
  await page.getByRole("heading", { name: message }).waitFor();
});

test("case 172: Back returns to the row that was opened, even once newer turns have taken its page", async ({
  server,
  open,
}) => {
  await addEnded(server, 50, "old", "t");
  const page = await open();
  await page.getByRole("link", { name: "History" }).press("Enter");
  const href = await page.getByTestId("label").nth(40).getAttribute("href");
  const link = page.locator(`a[href="${href}"]`);
  const topOf = async () => Math.round((await link.boundingBox())?.y ?? -1);
  await link.focus();
  const top = await topOf();
  for (const newer of [2, 20]) {
    await link.press("Enter");
    await page.getByRole("heading", { name: "old" }).waitFor();
    await addEnded(server, newer, "new", "u");
    await page.goBack();
    await expect.poll(() => page.evaluate(() => document.activeElement?.getAttribute("href"))).toBe(href);
    expect(Math.abs((await topOf()) - top)).toBeLessThanOrEqual(1);
  }
  await page.getByRole("link", { name: "First page" }).waitFor();
});

test("case 172: a row has its clock time and peak memory, and its requests beneath it", async ({ server, open }) => {
  await submit(server, "quiet", "busy", {
    id: "stray",
    label: "stray",
    kind: "request",
    callerId: "nobody",
    provider: "acme",
  });
  await server.api("POST", "/v1/turns/busy/renew", { pid: process.pid });
  await server.submitMany(120, {
    label: "call",
    kind: "request",
    callerId: "busy",
    provider: "acme",
    leaseMs: LEASE_MS,
  });
  await expect.poll(async () => (await server.api("GET", "/v1/turns/busy")).peakBytes).not.toBeNull();
  const { turns } = await server.api<TurnPage>("GET", "/v1/turns?order=newest&limit=200");
  for (const { id } of turns) await server.api("POST", `/v1/turns/${id}/finish`, {});
  const page = await open();
  await page.getByRole("link", { name: "History" }).press("Enter");
  await expect.poll(() => labels(page)).toEqual(["stray", "busy", "quiet"]);

  const { endedAt, peakBytes } = await server.api("GET", "/v1/turns/busy");
  const text = await row(page, "busy").textContent();
  expect(text).toContain(await page.evaluate((at) => new Date(at ?? 0).toLocaleTimeString(), endedAt));
  expect(text).toContain(`peak ${formatBytes(peakBytes ?? 0)}`);

  await page.locator("summary").press("Enter");
  await expect.poll(() => labels(page)).toEqual(["stray", "busy", ...Array(10).fill("call"), "quiet"]);
  await expectFitForAll(page);
  await page.getByLabel("Kind").selectOption("request");
  await expect.poll(() => labels(page)).toEqual(Array(50).fill("call"));
});

test("case 168: an exact match comes first, and a thread's page has its history", async ({ server, open }) => {
  await addEnded(server, 52, "exact", "chat-1");
  await addEnded(server, 51, "near", "chat-10");
  const page = await open();
  const lists = (exact: number, near: number) =>
    expect.poll(() => labels(page)).toEqual([...Array(exact).fill("exact"), ...Array(near).fill("near")]);
  const next = () => page.getByRole("link", { name: "Next page" }).press("Enter");
  await page.goto(`${server.url}/#/history?search=Chat-1`);
  await lists(50, 0);
  await next();
  await lists(2, 48);
  await next();
  await lists(0, 3);

  await page.goto(`${server.url}/#/threads/chat-1`);
  await lists(50, 0);
  await next();
  await lists(2, 0);
  await expectFitForAll(page);
});
