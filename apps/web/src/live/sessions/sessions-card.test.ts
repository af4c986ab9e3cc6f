import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, onTestFinished } from "vitest";
import { expectNoAxeViolations, test } from "../../testing/browser.ts";

/** A process with one child, in a group of their own. */
function startResident() {
  const child = spawn("/bin/sh", ["-c", "sleep 300 & wait"], { detached: true, stdio: "pipe" });
  const { pid } = child;
  const stop = () => {
    try {
      process.kill(-(pid as number), "SIGKILL");
    } catch {
      // It has ended.
    }
  };
  onTestFinished(stop);
  return child;
}

test("shows what sessions hold, cleans what a dead one left, and force-stops an idle one", async ({ server, open }) => {
  const residents = { "<b>one</b>": startResident(), two: startResident() };
  for (const [threadId, { pid }] of Object.entries(residents)) {
    const { id } = await server.api("POST", "/v1/turns", { threadId, pid, leaseMs: 600_000 });
    await server.api("POST", `/v1/turns/${id}/finish`, {});
  }
  const page = await open();
  const card = page.getByRole("region", { name: "Sessions" });
  await card.getByText("In no session").waitFor();
  await card.getByText("<b>one</b>").click();
  await card
    .getByRole("listitem")
    .filter({ hasText: /^sleep.*pid \d+/, visible: true })
    .waitFor();
  await expectNoAxeViolations(page);

  const leftoverEnded = once(residents["<b>one</b>"].stdout.resume(), "end");
  residents["<b>one</b>"].kill("SIGKILL");
  await card.getByRole("button", { name: /^Clean 1 leftover/ }).press("Enter");
  await page.getByRole("dialog").getByText("left by <b>one</b>").waitFor();
  await page.getByRole("button", { name: "End them" }).press("Enter");
  await card.getByText("Ended 1 leftover.").waitFor();
  await leftoverEnded;

  const exited = once(residents.two, "exit");
  await card.getByText("two", { exact: true }).click();
  await card.getByRole("button", { name: "Force stop session: two" }).press("Enter");
  await page.getByRole("dialog").getByRole("button", { name: "Force stop" }).press("Enter");
  expect(await exited).toEqual([null, "SIGKILL"]);
});

test("the settings page lets agents operate", async ({ server, open }) => {
  const page = await open();
  await page.getByRole("link", { name: "Settings" }).first().click();
  await page.getByRole("switch", { name: "Let agents use the operator's commands" }).click();
  await expect.poll(() => server.api("GET", "/v1/settings")).toMatchObject({ agentsMayOperate: true });
});
