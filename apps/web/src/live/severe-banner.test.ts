import { expect } from "vitest";
import { test } from "../testing/browser.ts";
import { startShell } from "../testing/example.ts";
import type { TestServer } from "../testing/server.ts";
import { button, submit } from "../testing/turns.ts";

async function startMeasured(server: TestServer, id: string) {
  const child = startShell("read -r _");
  await submit(server, id);
  await server.api("POST", `/v1/turns/${id}/renew`, { pid: child.pid });
  await expect.poll(async () => (await server.api("GET", `/v1/turns/${id}`)).peakBytes).toBeGreaterThan(0);
  return child;
}

test("case 174: under I/O pressure alone, the banner offers to kill nothing", async ({ server, open }) => {
  await startMeasured(server, "hog");
  await server.api("PATCH", "/v1/settings", { paceByHostLoad: true });
  server.setHost({ ioFull: 90 });
  const page = await open();
  const banner = page.getByRole("region", { name: "Severe pressure" });
  await banner.getByText("Programs are waiting for the disk").waitFor();
  expect(await banner.textContent()).not.toMatch(/memory|hog|Force stop|until it recovers/);

  server.setHost({ ioFull: 90, memoryFull: 50 });
  await button(page, "Force stop hog").waitFor();
  expect(await banner.textContent()).toContain("New turns wait until it recovers. These turns use the most memory");
});

test("case 174: a turn leaves the banner when its processes die, whoever kills them", async ({ server, open }) => {
  const [crashing] = await Promise.all(["crashing", "forced", "living"].map((id) => startMeasured(server, id)));
  server.setHost({ memoryFull: 50 });
  const page = await open();
  const links = page.getByRole("region", { name: "Severe pressure" }).getByRole("link");
  const listed = () => expect.poll(async () => (await links.allTextContents()).sort());
  await listed().toEqual(["crashing", "forced", "living"]);

  await server.api("PATCH", "/v1/settings", { stopGraceMs: 600_000 });
  await server.api("POST", "/v1/turns/forced/force-stop", {});
  await listed().toEqual(["crashing", "living"]);
  crashing.kill("SIGKILL");
  await listed().toEqual(["living"]);
  const sessions = page.getByRole("region", { name: "Sessions" }).getByRole("button", { name: /^Force stop/ });
  await expect.poll(() => sessions.count()).toBe(1);
  // Its holder has not finished it, so only the measurement can have taken it off the banner.
  expect(await server.api("GET", "/v1/turns/crashing")).toMatchObject({ state: "running" });
});
