import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { expectNoAxeViolations, test } from "../../testing/browser.ts";

const GROWER = join(import.meta.dirname, "../../../../cli/src/testing/grower.mjs");

test("case 141: the guard is turned on from the page, which shows a pause and then an end", async ({
  server,
  open,
}) => {
  server.setHost({ availableMemory: 7 });
  const page = await open();
  const visit = (name: string) => page.getByRole("navigation").getByRole("link", { name }).click();
  await visit("Settings");
  await page.getByRole("switch", { name: "Guard against running out of memory" }).click();
  expect(await page.getByLabel("Longest pause (seconds)").inputValue()).toBe("120");
  await visit("Live");
  await page.getByText("Watching, and pauses growing commands below 977 MiB").waitFor();

  const grower = spawn(process.execPath, [GROWER]);
  onTestFinished(() => void grower.kill("SIGKILL"));
  await once(grower.stdout, "data");
  const label = "<b>build</b>";
  await server.api("POST", "/v1/turns", { id: "grow", kind: "tool", label, leaseMs: 600_000 });
  await server.api("POST", "/v1/turns/grow/renew", { pid: grower.pid });
  await expect.poll(async () => (await server.api("GET", "/v1/turns/grow")).peakBytes).toBeGreaterThan(0);
  server.setHost({ availableMemory: 0.7 });
  const banner = page.getByRole("region", { name: /^Memory shortage/ });
  await banner.getByText(/paused for \d+ s at \d+ MiB/).waitFor();
  await page.locator(".turn").getByText("Paused", { exact: true }).waitFor();
  await page.getByRole("region", { name: "Sessions" }).getByText(`Paused for memory: ${label}`).waitFor();
  await page.getByText("Memory short", { exact: true }).waitFor();
  await expectNoAxeViolations(page);

  await banner.getByRole("link", { name: label }).click();
  await page.getByRole("heading", { name: "Paused until there is memory for it" }).waitFor();
  await server.api("PATCH", "/v1/settings", { memory: { maxPauseMs: 1000 } });
  await page.getByText("out_of_memory").waitFor();
  await page.getByText("Paused for memory", { exact: true }).waitFor();
  await visit("Live");
  await page
    .getByRole("region", { name: /^Host / })
    .getByText(`Ended ${label} at`)
    .waitFor();
  await banner.waitFor({ state: "detached" });
  await visit("Report");
  await page.getByText(/^The guard paused 1 of them.*ended 1 for lack of memory/).waitFor();
});
